"""Remotes that name their objects with either hash."""

from tests.sync.machines import meet, sync


def bare(world, hash):
    world.git("init", "-q", "--bare", f"--object-format={hash}", path := world.folder / hash)
    return path


def test_a_sha256_remote_syncs(desk, laptop):
    desk.note("Otters swim")
    laptop.note("Otters float")
    meet(bare(desk, "sha256"), desk, laptop)
    for each in (desk, laptop):
        assert sorted(each.found("otters")) == ["Otters float", "Otters swim"]
        again = sync(each)
        assert again["sent"] == again["received"] == []


def test_a_machine_can_move_between_remotes_of_either_hash(desk, laptop):
    old, new = bare(desk, "sha1"), bare(desk, "sha256")
    for number, remote in enumerate([old, new, old], start=1):
        desk.note(f"Otters have {number} pups")
        meet(remote, desk, laptop)
        assert len(laptop.found("otters")) == number
