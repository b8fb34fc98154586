"""The shell's grammar: a command line as a tree of statements, with their quoting.

shlex knows nothing of operators, substitution or heredocs, and a full parser is too slow to import
on every tool call. This one never fails: it reads on past a mistake, and calls the line not plain.
"""

from __future__ import annotations

import re
from enum import Enum

from recall_md.typed import NamedTuple

_MAX_DEPTH = 30  # what is nested deeper is read as if it were not nested

_ENDS_A_WORD = " \t\n;&|()<>"
_BARE = r"""[^ \t\n;&|()<>'"\\$`]+"""
_IN_QUOTES = r'[^"\\$`]+'
_IN_BRACES = r"""[^}'"\\$`]+"""
_PARAMETER = r"[A-Za-z_]\w*|[\d@*#?$!-]"
_REDIRECT = r"(?P<descriptor>\d{0,3})(?P<operator><<[<-]?|&>>?|>[>&|]|<[&>]|[<>](?!\())"
_ARITHMETIC = r"\(\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)\)"
_FUNCTION = r"[ \t]*+(?:\([ \t]*+\))?\s*+\{(?=\s)"

_OPERATORS = ("&&", "||", "|&", ";;&", ";;", ";&", "|", ";", "&", "\n", ")")
_OPENERS = ("{", "if", "while", "until", "for", "select", "case", "function", "[[")
_OTHER_KEYWORDS = ("}", "then", "elif", "else", "fi", "do", "done", "esac", "!")
_ENDS_AN_ARM = (";;", ";&", ";;&", "esac")
_C_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


class Link(Enum):
    """How a command is joined to the one before it."""

    NONE = ";"
    AND = "&&"  # also `then`
    OR = "||"  # also `else`, and the next arm of a `case`
    PIPE = "|"


class Piece(NamedTuple):
    """A stretch of a word, less its quotes."""

    text: str
    quoted: bool = False
    expands: bool = False  # if so, `text` is as it was typed: `$HOME`, `$(date)`


Word = list[Piece]
_TIME = [[Piece("time")]]  # it may stand before a compound command


class Statement:
    """A simple command, which has words, or a compound one, which has a body."""

    def __init__(self, body: list[Statement] | None = None, *, subshell: bool = False) -> None:
        self.link = Link.NONE
        self.words: list[Word] = []
        self.body = body or []
        self.subshell = subshell  # if so, its `cd` and its variables end with it
        self.hides_failure = False  # it may succeed though a command in it has failed
        self.loop_variable = ""
        self.loop_values: list[Word] = []
        self.substitutions: list[Statement] = []  # these run first
        self.typed = ""  # of a substitution: its text, as the word has it
        self.inputs: list[Word] = []
        self.outputs: list[Word] = []
        self.appended: list[Word] = []  # those of the outputs that keep what they had
        self.stdin: Word = []  # a heredoc, or what follows `<<<`


class _Heredoc:
    """One that a `<<` has announced. Its body starts on the next line."""

    def __init__(self, owner: Statement, delimiter: Word, operator: str) -> None:
        self.owner = owner
        self.delimiter = as_text(delimiter)
        self.quoted = any(piece.quoted for piece in delimiter)  # then nothing in it is expanded
        self.margin = "\t" if operator == "<<-" else ""


def as_text(word: Word) -> str:
    return "".join(piece.text for piece in word)


class Parser:
    """One pass over a line."""

    def __init__(self, line: str, depth: int = 0) -> None:
        self.line = line
        self.position = 0
        self.depth = depth
        self.plain = True  # until anything is met but words and one quoted heredoc
        self._open_heredocs: list[_Heredoc] = []
        self._in_substitution = False
        self._closed_by = ""  # what ended the statements last read

    def parse(self) -> list[Statement]:
        statements = self._statements()
        if self._open_heredocs:
            self.plain = False
        return statements

    # Statements

    def _statements(self, *closers: str) -> list[Statement]:
        """Read up to one of `closers`, and pass it."""
        found: list[Statement] = []
        link = Link.NONE
        chain = 0  # where the statements begin that a `&` would put into the background
        is_negated = False  # of the present pipeline
        previous = ""
        while self._skip_blanks():
            token = self._punctuation()
            if token in closers:
                self._closed_by = token
                return found
            if not token and self.depth >= _MAX_DEPTH and self._match(r"(?:\$?\()+"):
                continue
            if not token:
                found.append(self._statement())
                found[-1].link = link
                found[-1].subshell |= link is Link.PIPE
                is_negated = is_negated and (link is Link.PIPE or previous == "!")
                found[-1].hides_failure |= is_negated
                chain = len(found) - 1 if link is Link.NONE else chain
                link = Link.NONE
            elif token == "!":
                is_negated = True
            elif token == "then":
                link = Link.AND
            elif token in ("&&", "||"):
                link = Link(token)
            elif token in ("|", "|&") and found:
                link = Link.PIPE
                found[-1].subshell = True
            elif token == "&" and found and not (chain == len(found) - 1 and found[-1].subshell):
                found[chain:] = [Statement(found[chain:], subshell=True)]
            if token == "&" and found:
                found[-1].hides_failure = True
            previous = token
        self._closed_by = ""
        return found

    def _nested(self, *closers: str) -> list[Statement]:
        self._closed_by = ""
        if self.depth >= _MAX_DEPTH:
            return []
        self.depth += 1
        statements = self._statements(*closers)
        self.depth -= 1
        return statements

    def _punctuation(self) -> str:
        """Pass the operator that stands here, or a keyword that starts no statement."""
        token = self._operator() or self._keyword(_OTHER_KEYWORDS)
        if token == "\n" and self._open_heredocs:
            self._read_heredocs()
        elif token:
            self.plain = False
        return token

    def _statement(self) -> Statement:
        statement = Statement()
        if self._arithmetic(statement):
            pass
        elif self._skip("("):
            statement = Statement(self._nested(")"), subshell=True)
        elif keyword := self._keyword(_OPENERS):
            self._compound(statement, keyword)
        else:
            self._simple(statement)
            return statement
        self.plain = False
        while self._skip_blanks() and self._redirect(statement):
            pass
        return statement

    def _simple(self, statement: Statement) -> None:
        while self._skip_blanks():
            if self._redirect(statement):
                continue
            word = self._word(statement)
            if not word:
                break
            statement.words.append(word)
            if statement.words == _TIME and self._is_at_keyword(_OPENERS):
                self.plain = False
                return
        if self._is_at("("):
            self.plain = False
            if len(statement.words) == 1 and self._function_body(statement):
                statement.words = []

    def _compound(self, statement: Statement, keyword: str) -> None:
        statement.hides_failure = keyword != "{"
        match keyword:
            case "{":
                statement.body = self._nested("}")
            case "while" | "until":
                statement.body = self._nested("done")
            case "if":
                statement.body = self._if()
            case "for" | "select":
                self._for(statement)
            case "case":
                self._case(statement)
            case "[[":
                self._test(statement)
            case "function":
                self._skip_blanks()
                self._word(statement)
                self._function_body(statement)

    def _if(self) -> list[Statement]:
        branches = [Statement(self._nested("elif", "else", "fi"))]
        while self._closed_by in ("elif", "else"):
            branches.append(Statement(self._nested("elif", "else", "fi")))
            branches[-1].link = Link.OR
        return branches

    def _for(self, statement: Statement) -> None:
        self._skip_blanks()
        if not self._arithmetic(statement):
            statement.loop_variable = as_text(self._word(statement))
            if self._skip_blanks() and self._keyword(("in",)):
                while self._skip_blanks() and (value := self._word(statement)):
                    statement.loop_values.append(value)
        statement.body = self._nested("done")

    def _case(self, statement: Statement) -> None:
        self._skip_blanks()
        self._word(statement)
        while self._skip_blanks() and not self._keyword(("esac",)):
            if self._skip(")"):  # what came before it was `in`, and patterns
                statement.body.append(Statement(self._nested(*_ENDS_AN_ARM)))
                statement.body[-1].link = Link.OR if statement.body[1:] else Link.NONE
                if self._closed_by in ("esac", ""):
                    return
            elif not self._word(statement):
                self.position += 1

    def _test(self, statement: Statement) -> None:
        """In `[[ a > b ]]` nothing is an operator of the shell's."""
        while self._skip_blanks() and not self._keyword(("]]",)):
            if not self._word(statement):
                self.position += 1

    def _function_body(self, statement: Statement) -> bool:
        """A function is taken to run where it is defined, and to leave the folder as it was."""
        if not self._match(_FUNCTION):
            return False
        statement.body, statement.subshell = self._nested("}"), True
        statement.hides_failure = True
        return True

    # Redirections

    def _redirect(self, statement: Statement) -> bool:
        if self.line[self.position] not in "<>&0123456789" or self._is_at("&&"):
            return False
        redirect = self._match(_REDIRECT)
        if not redirect:
            return False
        self._skip_blanks()
        operator, target = redirect["operator"], self._word(statement)
        is_heredoc = operator in ("<<", "<<-")
        if not is_heredoc or redirect["descriptor"] or self._open_heredocs or not target:
            self.plain = False

        if is_heredoc:
            self._open_heredocs.append(_Heredoc(statement, target, operator))
        elif operator == "<<<":
            statement.stdin = target
        elif operator.endswith("&") and not as_text(target).strip("0123456789-"):
            pass  # `2>&1` names no file
        elif ">" in operator:
            statement.outputs.append(target)
            if ">>" in operator:
                statement.appended.append(target)
        else:
            statement.inputs.append(target)
        return True

    def _read_heredocs(self) -> None:
        for heredoc in self._open_heredocs:
            body = "\n".join(self._lines_of(heredoc))
            if heredoc.quoted:
                heredoc.owner.stdin = [Piece(body, quoted=True)]
            else:
                heredoc.owner.stdin = self._expansions_in(body, heredoc.owner)
        self._open_heredocs = []
        if self.position < len(self.line):
            self.plain = False

    def _lines_of(self, heredoc: _Heredoc) -> list[str]:
        lines: list[str] = []
        while self.position < len(self.line):
            text = self._rest_of_line().lstrip(heredoc.margin)
            if self._in_substitution and text.startswith(heredoc.delimiter + ")"):
                self.position -= len(text) - len(heredoc.delimiter)
                return lines
            self.position += 1  # past the line break
            if text == heredoc.delimiter:
                return lines
            lines.append(text)
        self.plain = False  # the delimiter never came
        return lines

    # Words. The commands that are substituted in one are added to its `owner`.

    def _word(self, owner: Statement) -> Word:
        """The word that starts here; empty if none does."""
        word: Word = []
        while self.position < len(self.line):
            character = self.line[self.position]
            if character in "'\"\\$`":
                word += self._quoted_or_expanded(owner)
            elif character not in _ENDS_A_WORD and (bare := self._match(_BARE)):
                word.append(Piece(bare[0]))
            elif self.line.startswith(("<(", ">("), self.position):
                word.append(self._expansion(owner, quoted=False))
            elif character == "(" and word and word[-1].text.endswith(tuple("=?*+@!")):
                word.append(self._list(owner))
            else:
                break
        return word

    def _quoted_or_expanded(self, owner: Statement) -> Word:
        if self._skip("\\\n"):
            return []
        if self._skip('"'):
            return self._double_quoted(owner, closer='"')
        if self._skip("'"):
            return [Piece(self._until("'", r"[^']*"), quoted=True)]
        if self._is_at("\\") and self.position + 1 < len(self.line):
            self.position += 2
            return [Piece(self.line[self.position - 1], quoted=True)]
        self.plain = False
        if self._skip('$"'):
            return self._double_quoted(owner, closer='"')
        if self._skip("$'"):
            text = self._until("'", r"(?s)(?:[^'\\]++|\\.)*+")
            return [Piece(re.sub(r"\\(.)", lambda m: _C_ESCAPES.get(m[1], m[0]), text), True)]
        return [self._expansion(owner, quoted=False)]

    def _double_quoted(self, owner: Statement, closer: str) -> Word:
        """Up to the closing quote. With no `closer`, as in a heredoc, to the end."""
        word = [Piece("", quoted=True)]
        while self.position < len(self.line):
            if closer and self._skip(closer):
                return word
            if self._skip("\\\n"):
                continue
            if self._is_at("$") or self._is_at("`"):
                word.append(self._expansion(owner, quoted=True))
            elif text := self._match(_IN_QUOTES):
                word.append(Piece(text[0], quoted=True))
            else:
                if any(self._is_at("\\" + special) for special in "$`\\" + closer):
                    self.position += 1
                word.append(Piece(self.line[self.position], quoted=True))
                self.position += 1
        self.plain = False
        return word

    def _expansion(self, owner: Statement, *, quoted: bool) -> Piece:
        """What starts with `$`, a backtick, `<(` or `>(`."""
        self.plain = False
        start, first = self.position, self.line[self.position]
        self.position += 1
        earlier = len(owner.substitutions)
        if self.depth >= _MAX_DEPTH:
            pass
        elif first == "`":
            self._backticks(owner, quoted=quoted)
        elif first == "$" and self._arithmetic(owner):
            pass
        elif self._skip("("):
            self._substitution(owner)
        elif self._skip("{"):
            self._braces(owner, quoted=quoted)
        else:
            self._match(_PARAMETER)
        text = self.line[start : self.position]
        for substitution in owner.substitutions[earlier:]:
            substitution.typed = substitution.typed or text
        return Piece(text, quoted, expands=len(text) > 1)

    def _substitution(self, owner: Statement) -> None:
        # A line break in here does not start the heredocs that were announced outside.
        outer = self._open_heredocs, self._in_substitution
        self._open_heredocs, self._in_substitution = [], True
        owner.substitutions.append(Statement(self._nested(")"), subshell=True))
        self._open_heredocs, self._in_substitution = outer

    def _backticks(self, owner: Statement, *, quoted: bool) -> None:
        text = self._until("`", r"(?s)(?:[^`\\]++|\\.)*+")
        script = re.sub(r'\\([$`\\"])' if quoted else r"\\([$`\\])", r"\1", text)
        body = Parser(script, self.depth + 1).parse()
        owner.substitutions.append(Statement(body, subshell=True))

    def _braces(self, owner: Statement, *, quoted: bool) -> None:
        """The rest of `${name:-default}`."""
        self.depth += 1
        while self.position < len(self.line) and not self._skip("}"):
            if not self._match(_IN_BRACES) and not (quoted and self._skip("'")):
                self._quoted_or_expanded(owner)
        self.depth -= 1

    def _arithmetic(self, owner: Statement) -> bool:
        """In `((a > b << 2))` only substitutions are the shell's."""
        arithmetic = self._match(_ARITHMETIC) if self._is_at("((") else None
        if arithmetic:
            self._expansions_in(arithmetic[0], owner)
        return bool(arithmetic)

    def _list(self, owner: Statement) -> Piece:
        """The parentheses of an array, `a=(b c)`, or of a pattern, `!(b|c)`."""
        self.plain = False
        start = self.position
        self.position += 1
        self.depth += 1
        while self.depth < _MAX_DEPTH and self._skip_blanks() and not self._skip(")"):
            if not self._word(owner):
                self.position += 1
        self.depth -= 1
        return Piece(self.line[start : self.position], expands=True)

    def _expansions_in(self, text: str, owner: Statement) -> Word:
        self.plain = False
        return Parser(text, self.depth + 1)._double_quoted(owner, closer="")

    # Moving on

    def _skip_blanks(self) -> bool:
        """Pass spaces and a comment, and say whether anything is left."""
        while self.line.startswith((" ", "\t", "\\\n"), self.position):
            self.position += 2 if self._is_at("\\") else 1
        if self._is_at("#"):
            self.plain = False
            self._rest_of_line()
        return self.position < len(self.line)

    def _operator(self) -> str:
        for length in (3, 2, 1):
            operator = self.line[self.position : self.position + length]
            if operator in _OPERATORS and not self._is_at("&>"):
                self.position += len(operator)
                return operator
        return ""

    def _keyword(self, keywords: tuple[str, ...]) -> str:
        """Pass one of `keywords`, if it stands here as a word of its own."""
        if not self.line.startswith(keywords, self.position):
            return ""
        for keyword in keywords:
            end = self.position + len(keyword)
            if self._is_at(keyword) and self.line[end : end + 1] in _ENDS_A_WORD:
                self.position = end
                return keyword
        return ""

    def _is_at_keyword(self, keywords: tuple[str, ...]) -> bool:
        self._skip_blanks()
        keyword = self._keyword(keywords)
        self.position -= len(keyword)
        return bool(keyword)

    def _until(self, closer: str, content: str) -> str:
        text = self._match(content)
        if not self._skip(closer):
            self.plain = False
        return text[0] if text else ""

    def _rest_of_line(self) -> str:
        """Move up to the next line break, and return what was passed."""
        start = self.position
        end = self.line.find("\n", start)
        self.position = end if end >= 0 else len(self.line)
        return self.line[start : self.position]

    def _match(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern).match(self.line, self.position)
        if match:
            self.position = match.end()
        return match

    def _skip(self, text: str) -> bool:
        if not self.line.startswith(text, self.position):
            return False
        self.position += len(text)
        return True

    def _is_at(self, text: str) -> bool:
        return self.line.startswith(text, self.position)
