"""Jinja with cheaper calls. The game page makes 500, and looking each one over took a third of its drawing."""

from collections.abc import Callable
from typing import Any

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, Macro
from jinja2.visitor import NodeTransformer


class _CallsToFilters(NodeTransformer):
    def __init__(self, names: set[str]) -> None:
        self.names = names

    def visit_Call(self, call: nodes.Call) -> nodes.Expr:  # noqa: N802
        self.generic_visit(call)
        if not (isinstance(call.node, nodes.Name) and call.node.name in self.names and call.args):
            return call
        fields = call.args[0], call.node.name, call.args[1:], call.kwargs, call.dyn_args, call.dyn_kwargs
        return nodes.Filter(*fields, lineno=call.lineno, environment=call.environment)


class _Generator(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:  # noqa: N802
        assert isinstance(self.environment, QuickEnvironment)
        super().visit_Template(_CallsToFilters(self.environment.pure_names).visit(node), frame)


class _Context(Context):
    def call(self, callee: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if type(callee) is not Macro:
            return super().call(callee, *args, **kwargs)
        kwargs.pop("_block_vars", None)
        kwargs.pop("_loop_vars", None)
        return callee(self.eval_ctx, *args, **kwargs)


class QuickEnvironment(Environment):
    code_generator_class = _Generator
    context_class = _Context

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.pure_names: set[str] = set()

    def add_pure_functions(self, **functions: Callable[..., Any]) -> None:
        """Their results depend on their arguments alone. They are compiled as filters, which Jinja calls directly,
        and only once if the arguments are constants."""
        self.globals.update(functions)
        self.filters.update(functions)
        self.pure_names.update(functions)
