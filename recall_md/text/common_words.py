"""How much a word says of a project, before anything is known of that project.

Among a few hundred notes "object" is as rare as "refund", but any prompt may have it.
"""

from __future__ import annotations

from recall_md.text.english import EVERYDAY_WORDS, STOP_WORDS

# The dictionary words that most modules of Python's standard library have in their comments: a
# sample of how programmers write that is about no product. Nothing is added for a single case.
_OF_PROGRAMMING = """
    ability abort above absent absolute abstract accept access accessible accord accordingly account
    accumulate acquire across act action activate active actual adapt addition additional
    additionally address adjust advance advantage advertise affect afterward against agree agreement
    ahead algorithm alias align alive allow almost alone along alpha already alt alter alternate
    alternative alternatively although ambiguous among amount anchor angle annotation answer anymore
    anyone anyway anywhere apart app appear append applicable application apply approach appropriate
    appropriately arbitrary architecture archive area argument arise arithmetic arrange array arrow
    aspect assert assertion assign assignment associate assume assumption asynchronous atom atomic
    attach attack attempt attribute augment authentication author auto automatic automatically
    available avoid await aware away background backslash backward bar bare base basic basically
    basis become begin behave behavior belong below best beyond bin binary bind blank blue body
    bogus bootstrap border bother bottom bound boundary box brace bracket branch broken browser
    buffer built builtin bunch button bypass byte cache calculate calculation callable caller came
    cancel candidate canonical canvas capability capture care careful carry catch category caught
    cause caution center certain chain chance channel char character child children choice choose
    chosen chunk circular circumstance claim classic clause cleanup clear click client clock clone
    close closest coerce collapse collect collection colon color column combination combine comma
    command common commonly compact compare comparison compatibility compatible compilation compile
    compiler complain complete completely completion complex compliance compliant complicate comply
    component compound comprehension compress compression computation compute computer concatenate
    concatenation concrete concurrent condition conditional configuration configure conflict conform
    confuse connect connection consecutive consequential consider consist consistency consistent
    console constant construct construction constructor consume contact contain container content
    context continuation continue contract contribute contributor control convenience convenient
    convention conversion convert coordinate copy copyright core corner correct correctly correspond
    count counter course cover coverage crash creation cross currently cursor custom customization
    customize cut cycle damage dangle dash database date deadlock deal debug debugger decide decimal
    declaration declare decode decorate decorator decrease deep defect defer define definition delay
    delegate delete deletion delimit delimiter delta depend dependency dependent deprecate depth
    derive descendant describe description descriptor design desire destination destroy detail
    detect determine device dialog dictionary die differ differently digit direct direction
    directive directly directory disable disallow disappear discard disclaim discover discussion
    disk dispatch display distinction distinguish distribute distribution divide doc document
    documentation domain dot double down drag drain draw drive driver drop due dumb dummy dump
    duplicate dynamic dynamically earlier early easier easily easy echo edge edit editor effect
    effective effectively efficient efficiently effort element eliminate elsewhere email embed emit
    empty emulate enable encapsulate enclose encode encounter enforce engine enhance enough ensure
    enter entire entirely entity entry environment epoch equal equality equivalent err escape
    especially essentially establish etc evaluate even event eventually everything exact exactly
    examine exceed except exception exclude exclusive exec executable execute execution exhaust
    exist existence exit expand expansion expect expectation expensive expire explanation explicit
    explicitly export expose express expression extend extension external extra extract face
    facility fact factor factory failure fairly fake fall false family fancy far fast faster favor
    feature fee fetch few figure fill filter final finalize finally finder finish fit fitness five
    fixer flag float flush focus fold font force foreground forever forget fork form format former
    forward found foundation four fraction frame framework free fresh front frozen full fully
    functionality further future garbage general generally generate generation generator generic
    geometry given glob global goes going grab grammar grant graphic greater group grow guarantee
    guard guess hack half hand handler handy happen hard hash head header height held hello helper
    helpful hence hereby heuristic hex hexadecimal hidden hide hierarchy high higher highest
    highlight hint history hit hold home honor hook hope hopefully horizontal host hour however
    human idea identical identifier identify identity idle ignore illegal image immediately
    immutable implement implementation implicit implicitly imply import important impossible improve
    include inclusion income incompatible incomplete inconsistent incorrect incorrectly increase
    increment indent indentation independent index indicate indicator indices indirect indirectly
    individual infer infinite infinity info information inherit inheritance initial initialization
    initialize initially inline inner input insensitive insert insertion inside inspect inspire
    install installation instance instruction int intact integer intend interact interaction
    interactive interest interface interior intermediate internal internally interpret
    interpretation interpreter interrupt introduce introspection invalid invariant inverse
    invocation invoke involve item iterate iteration iterator job join jump kept kernel key
    keybinding keyboard keyword kill kind knowledge known lab label lack lambda language large
    larger late latter launch layer lazy lead leaf leak least leave leftmost legacy legal length
    letter level liable library license life likely likewise limit limitation linear link linker
    listen literal live load loader local locale localize locate location lock log logic logical
    login longer longest lookup loop lose loss lost low lower lowercase lowest machine machinery
    macro made magic mail main mainly maintain major malformed manage management manager mandatory
    manifest manipulate manipulation manually map mark marker marshal mask master match matter max
    maximal maximum maybe meaningful meant measure mechanism member memory mention menu merge
    message meta middle millisecond mime mimic min minimal minimum minor minus miscellaneous
    mismatch miss mix mock mod mode model modification modifier modify module moment month mostly
    mouse multiple multiprocessing mutable mutate native near nearest necessarily necessary negative
    negligence neither nest net network newer newline newly nice node none nonzero normal
    normalization normalize normally notation note nothing notice notification notify null numeric
    numerical object obsolete obtain obvious occur occurrence octet odd offer official offset often
    older oldest omit oops opener operate operation operator oppose optimization optimize option
    optional optionally ordinary orient origin original originally otherwise outcome outer output
    outside overflow overhead overlap overridden override overwrite overwritten owner pack package
    pad pair parallel parameter parent parentheses parse parser partial partially particular
    particularly party password past patch path pattern payload pend people per percent perform
    performance perhaps period permission permit persistent pertain phrase pick pickle piece pipe
    plain platform play plus pointer policy poll pop populate port portable portion position
    positional positive possibility possible possibly post potential potentially power practice
    precede precedence precision predicate prefer preference prefix prepare presence present
    preserve press presumably pretend pretty prevent previous previously primarily primary primitive
    print printable prior priority private probably proceed process processor produce product profit
    program project prompt propagate proper properly property protect protocol provide proxy pseudo
    public publicity pull pure purpose push python qualify query question queue quickly quiet quit
    quite quote race raise random range rather ratio raw reach readable reader ready reason
    reasonable receive recent recently recognize recommend record recreate recursion recursive
    recursively red redefine redirect reduce redundant ref refer reference reflect refuse regard
    regardless regexp region register registry regular reinitialize reject relate relative
    relatively release relevant reliable reload rely remain remainder remember remote removal rename
    render repeat repeatedly replace replacement reply report repository represent representation
    reproduce request require requirement reserve reset resolution resolve resource respect
    respectively response responsible rest restart restore restrict restriction result resume retain
    retrieve retry reuse reverse rewrite rid risk root roughly round routine row rule safe safely
    safety sample sanity satisfy save scale scan schedule scheme scope screen script scroll search
    secret section security seek seen segment select selection selector self semantic semaphore semi
    send sense sensible sensitive sent sentinel separate separately separator sequence serialize
    series serve server service session setup several share shell shift short shortcut shot shown
    shut shutdown side sign signal signature significant signify silently similar similarly simpler
    simplest simplify simply simulate since single singleton sit site situation size skip slash
    sleep slice slightly slot slow slower smaller socket software solution someone sometime somewhat
    somewhere soon sort source space spam span spawn spec special specialize specific specifically
    specification specifier specify speed speedup split spurious square stack stand standard star
    startup stat state statement static statistic status stay step store strategy stream strict
    strictly strip strong structure stuff style subclass subject submit subsequent subsequently
    subset substitute substitution subtle subtract succeed success successful successfully
    sufficient suffix suggest suitable suite sum summary sun super supply support suppose suppress
    surrogate surround switch symbol symbolic sync synchronize syntax system tab table tag tail
    taken tar target task temp template temporarily temporary term terminal terminate terminator
    therefore thereof third though thread throw thus tie timer timestamp timezone title together
    toggle token tool top total touch toward trace track traditional trail trailer transfer
    transform transformation transition translate translation transparent transport traverse treat
    tree trick trigger trim triple trivial true truncate twice typical typically unable unavailable
    unbound unchanged unconditionally undefined underlying underscore understand understood undo
    undocumented unexpected unfortunately union unique unit universal unknown unless unlike
    unmodified unnecessary unpack unquote unsigned unspecified unsupported unusable unused upper
    uppercase usable usage useful username usual usually utility valid validate validation var
    variable variant various vary verbose verify version vertical view viewer virtual visible visual
    wait wake walk warn warranty web weight weird whatever whatsoever wheel whenever whereas white
    whole wide widget width wiki win window wish workaround worker world worry worth wrap wrapper
    writable writer written year yield zero zip zone
"""
_OF_THE_CALENDAR = """
    monday tuesday wednesday thursday friday saturday sunday weekend morning afternoon evening
    tonight tomorrow yesterday
"""
_COMMON = frozenset((_OF_PROGRAMMING + _OF_THE_CALENDAR).split())

_ENDINGS = ("s", "es", "ed", "ing")
_SHORTEST_STEM = 2


def is_filler(word: str) -> bool:
    """Whether it is in nearly any request, in this form or another."""
    return word in STOP_WORDS or not EVERYDAY_WORDS.isdisjoint(_plain_forms(word))


def is_common(word: str) -> bool:
    """Whether it may come up in any project, in this form or another."""
    return not _COMMON.isdisjoint(_plain_forms(word))


def _plain_forms(word: str) -> list[str]:
    """`word`, and whatever it may be with an ending taken off. Most of these are no words."""
    forms = [word]
    if word.endswith(("ies", "ied")):
        forms.append(word[:-3] + "y")
    for ending in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < _SHORTEST_STEM:
            continue
        forms.append(stem)
        if ending != "s":
            forms.append(stem + "e")  # "using"
        if stem[-1] == stem[-2]:
            forms.append(stem[:-1])  # "running"
    return forms
