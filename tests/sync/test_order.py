"""The later act wins on every machine, whatever their zones and clocks."""

import pytest

ZONES = [("Europe/Berlin", "Europe/London"), ("Pacific/Kiritimati", "Pacific/Pago_Pago")]


def level(remote, first, second):
    for machine in (first, second, first):
        machine.run("sync", remote)


@pytest.fixture(params=ZONES, ids=["an hour apart", "a day apart"])
def machines(request, desk, laptop):
    east, west = request.param
    return desk.with_env(TZ=east), laptop.with_env(TZ=west)


@pytest.mark.parametrize("end", [["done"], ["correct", "Send it to Kim", "--replaces"]])
def test_a_restore_in_the_west_outlasts_what_it_took_back(remote, machines, end):
    east, west = machines
    id = east.note("Send it to Dana", "--gate", "commitment")
    east.run(*end, id)
    level(remote, east, west)
    west.run("restore", id)
    east.run("log", "Lunch")
    level(remote, east, west)
    for machine in machines:
        current = {entry["text"] for entry in machine.json("list")["entries"]}
        assert current == {"Send it to Dana", "Lunch"}


def test_of_two_acts_that_knew_nothing_of_each_other_the_later_wins(remote, machines):
    east, west = machines
    id = east.note("Send it to Dana", "--gate", "commitment")
    level(remote, east, west)
    east.run("archive", id)
    west.run("done", id)
    level(remote, east, west)
    assert [machine.json("show", id)["status"] for machine in machines] == ["done", "done"]
