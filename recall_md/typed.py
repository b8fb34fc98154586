"""What the hooks need of `typing`, without loading it. A type checker sees the real thing.

Importing it, and its checks of each field of a `NamedTuple`, would be a sixth of a hook's time.
Any other name of `typing` can be imported under `TYPE_CHECKING`.
"""

from collections import namedtuple

__all__ = ["TYPE_CHECKING", "Any", "NamedTuple", "Protocol", "TypedDict"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NamedTuple, Protocol, TypedDict
else:
    Any = Protocol = object

    class TypedDict(dict):
        def __init_subclass__(cls, total=True):
            pass

    class _MakesNamedTuples(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            # Since Python 3.14 the annotations are not in the body, and only a class can give them.
            fields = type(name, (), body).__annotations__
            defaults = []
            for field in fields:
                if field in body:
                    defaults.append(body.pop(field))
                elif defaults:
                    raise TypeError(f"{name}.{field} needs a default, as it follows one.")
            made = namedtuple(name, fields, defaults=defaults, module=body["__module__"])
            for key, value in body.items():
                setattr(made, key, value)
            made.__annotations__ = fields
            return made

    class NamedTuple(metaclass=_MakesNamedTuples):
        pass
