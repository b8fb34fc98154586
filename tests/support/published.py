"""What lies where the hosts look, in a project that publishes."""


def published_files(world):
    paths = [*sorted((world.root / ".claude").rglob("*.md")), world.root / "AGENTS.md"]
    return {p.relative_to(world.root).as_posix(): p.read_bytes() for p in paths if p.is_file()}


def published(world):
    return b"\n".join(published_files(world).values()).decode()


def edit_by_hand(world, old, new):
    [(name, content)] = [(n, c) for n, c in published_files(world).items() if old.encode() in c]
    world.put(name, content.replace(old.encode(), new.encode()))
