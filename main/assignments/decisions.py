"""The sets of decisions among which faculty choose for an assignment."""

from collections.abc import Collection

from main.models import Configuration, UserInput, Variable

LONGEST_NAME = 200


class DecisionSets:
    """A Configuration's UserInputs: those that an admin named, and those made when faculty ticked decisions."""

    def __init__(self, configuration: Configuration) -> None:
        self.configuration = configuration
        rows = configuration.user_inputs.prefetch_related("variables").order_by("-is_default", "pk")
        self.names_in = {row: [variable.name for variable in row.variables.all()] for row in rows}
        self.default = next(row for row in rows if row.is_default)
        self.named = [row for row, names in self.names_in.items() if row.is_default or row.name != _name_for(names)]
        everything = {variable for row in rows for variable in row.variables.all()}
        self.variables: dict[str, Variable] = {one.name: one for one in sorted(everything, key=lambda one: one.pk)}
        """What any of them holds. The default need not be the widest."""

    def holds_just(self, user_input: UserInput, names: Collection[str]) -> bool:
        return set(self.names_in[user_input]) == set(names)

    def with_just(self, names: Collection[str]) -> UserInput:
        """The UserInput with exactly these decisions, created if there is none."""
        for user_input in self.names_in:
            if self.holds_just(user_input, names):
                return user_input
        in_order = [name for name in self.variables if name in names]
        user_input = self.configuration.user_inputs.create(name=_name_for(in_order))
        user_input.variables.set(self.variables[name] for name in in_order)
        return user_input


def _name_for(names: list[str]) -> str:
    return f"Only {', '.join(names)}"[:LONGEST_NAME]
