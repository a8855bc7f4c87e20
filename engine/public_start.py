from engine.contract import Engine, State
from engine.table import Table


def public_start(engine: Engine, state: State) -> State:
    """The state with whatever a player cannot see put back to its default, so that no result can give it away."""
    begun, default = Table.begin(engine, state, 0).state, engine.default_state()
    views = [engine.view(begun, seat) for seat in range(engine.seats(begun))]
    return {
        part: {
            name: value if all(view[part].get(name) == begun[part].get(name) for view in views) else default[part][name]
            for name, value in state[part].items()
            if name in default[part]
        }
        for part in default
    }
