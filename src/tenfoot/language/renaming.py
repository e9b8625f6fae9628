"""Gives some of a book's names others in their place, wherever its text has them."""

import ast

from tenfoot.frozen import frozen
from tenfoot.language.outline import names_in


@frozen
class Renaming:
    """Old names and new. Fields are apart, since a field and a rule may share a name."""

    names: frozenset[tuple[str, str]] = frozenset()
    fields: frozenset[tuple[str, str]] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.names or self.fields)

    def apply_to(self, tree: ast.Module) -> None:
        if self:
            _rename(tree, dict(self.names), dict(self.fields))


def _rename(node: ast.AST, names: dict[str, str], fields: dict[str, str]) -> None:
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(name):
            node.id = names.get(name, name)
        case ast.Attribute(attr=name):
            node.attr = fields.get(name, name)
        case ast.Constant(str(text)):
            for old, new in names.items():
                node.value = text = text.replace(f"{{{old}}}", f"{{{new}}}")
        case ast.FunctionDef(name):
            node.name = names.get(name, name)
            own = names_in(node).assignments
            names = {old: new for old, new in names.items() if old not in own}
        case ast.ClassDef(name):
            if node.decorator_list and "spell" not in map(ast.unparse, node.decorator_list):
                node.name = fields.get(name, name)
            for inner in (each for each in node.body if isinstance(each, ast.AnnAssign)):
                _rename(inner.target, fields, {})
                children.remove(inner)
                children += filter(None, (inner.annotation, inner.value))
    for child in children:
        if not (isinstance(child, ast.Name) and child in getattr(node, "decorator_list", ())):
            _rename(child, names, fields)
