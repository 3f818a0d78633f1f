"""The functions, types, constants and defaults that a source file defines.

The grammars mostly agree on what they call a node, so one set of tables serves every language.
"""

import re
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from knowlint.code.literals import read_literal
from knowlint.code.syntax import parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node


class DefinitionKind(StrEnum):
    FUNCTION = "function"
    TYPE = "type"
    CONSTANT = "constant"
    """A constant or variable outside any type or function."""
    FIELD = "field"
    """A field, property or enum member, or a key of a constant's object."""
    PARAMETER = "parameter"
    """Only parameters with a default are listed."""
    ALIAS = "alias"
    """A re-export, or another name for something."""


class Definition(NamedTuple):
    """One name that a file defines."""

    name: str
    owners: tuple[str, ...]
    """The types and functions around it, outermost first."""
    kind: DefinitionKind
    line: int
    last_line: int
    value: str | None = None
    """Its literal value or default, as `read_literal` spells it."""
    inherits: bool = False
    """For a type: it may have members that are defined elsewhere."""
    decorator_line: int = 0
    """Where the decorators or attributes before it start, if it has any."""
    mark: str = ""
    """The `?` or `!` at the end of a Ruby method's name."""

    @property
    def lines(self) -> tuple[int, int]:
        """Its first and last line, with its decorators."""
        return self.decorator_line or self.line, self.last_line

    @property
    def qualified_name(self) -> str:
        return ".".join((*self.owners, self.name))


class Outline(NamedTuple):
    """The definitions of a file, in order."""

    definitions: tuple[Definition, ...]
    is_complete: bool
    """False if part of the file did not parse. What is listed is there, but what is missing may be there too."""


def _types(names: str) -> frozenset[str]:
    return frozenset(names.split())


_FUNCTIONS = _types(
    "function_definition function_declaration generator_function_declaration function_signature method_definition "
    "method_signature abstract_method_signature method_declaration method_elem function_item function_signature_item "
    "macro_definition constructor_declaration method singleton_method preproc_function_def local_function_statement"
)
_C_TYPES = _types("struct_specifier class_specifier enum_specifier union_specifier")
_TYPES = _C_TYPES | _types(
    "class_definition class_declaration abstract_class_declaration interface_declaration type_alias_declaration "
    "enum_declaration type_spec type_alias struct_item enum_item union_item trait_item type_item mod_item "
    "record_declaration struct_declaration annotation_type_declaration trait_declaration delegate_declaration class "
    "module internal_module alias_declaration type_definition type_alias_statement"
)
_VALUES = _types(
    "assignment variable_declarator public_field_definition field_definition property_signature enum_assignment "
    "const_spec var_spec const_item static_item field_declaration enum_variant enum_constant enumerator declaration "
    "enum_member_declaration property_declaration const_element property_element enum_case preproc_def pair "
    "assignment_expression"
)
_ALIASES = _types("export_specifier namespace_export aliased_import use_as_clause alias")
_CONTAINERS = _types(
    "block expression_statement decorated_definition if_statement else_clause elif_clause try_statement except_clause "
    "export_statement export_clause lexical_declaration variable_declaration ambient_declaration statement_block "
    "class_body interface_body object_type enum_body enum_body_declarations constant_declaration type_declaration "
    "const_declaration var_declaration var_spec_list struct_type interface_type field_declaration_list "
    "declaration_list enum_variant_list enumerator_list enum_member_declaration_list enum_declaration_list "
    "namespace_definition namespace_declaration file_scoped_namespace_declaration template_declaration "
    "linkage_specification preproc_if preproc_ifdef preproc_else preproc_elif body_statement singleton_class "
    "compound_statement import_statement import_from_statement use_declaration scoped_use_list use_list "
    "foreign_mod_item global_statement statement_list"
)
_DECORATORS = _types("decorator attribute_item")
_INLINE_FUNCTIONS = _types("arrow_function function_expression generator_function lambda")
_WRAPPERS = _types("as_expression satisfies_expression parenthesized_expression expression_list")
_BASE_LISTS = _types(
    "argument_list class_heritage extends_type_clause superclass super_interfaces extends_interfaces base_list "
    "base_clause base_class_clause trait_bounds"
)
_OPEN_TYPES = _types("type_spec struct_item enum_item class module type_alias_declaration")
"""Embedding, traits and mixins give these members that their declaration does not show."""
_NAME = re.compile(r"[^\W\d]\w*")
_DECLARED_DEFAULT = re.compile(r"[\w.]*(?:[Ff]ield|Option)\(\s*(?:default\s*=\s*)?([^,()]+)[,)]")


def read_outline(path: str, data: bytes) -> Outline | None:
    """What a file defines. None for another language, and for huge, generated or vendored files."""
    root = parse(path, data)
    if root is None:
        return None
    reader = _Reader(exports_imports=path.rpartition("/")[2] in ("__init__.py", "__init__.pyi"))
    reader.read(root)
    return Outline(tuple(sorted(reader.found, key=lambda definition: definition.line)), not root.has_error)


class _Scope(NamedTuple):
    owners: tuple[str, ...] = ()
    is_local: bool = False
    """In a function, where only nested functions and types are definitions."""


class _Reader:
    """Walks declarations, not expressions. It keeps its own stack, since code may nest deeper than Python can."""

    def __init__(self, exports_imports: bool) -> None:
        self.found: list[Definition] = []
        self._exports_imports = exports_imports
        self._pending: list[tuple[Node, _Scope]] = []
        self._decorator_lines: dict[int, int] = {}

    def read(self, root: "Node") -> None:
        self._enter(root, _Scope())
        while self._pending:
            node, scope = self._pending.pop()
            if node.type in _FUNCTIONS:
                self._function(node, _name_of(node), scope)
            elif node.type in _TYPES:
                self._type(node, scope)
            elif node.type in _VALUES:
                self._value(node, scope)
            elif node.type == "impl_item":
                self._enter(node, _Scope((*scope.owners, _type_name(node.child_by_field_name("type")))))
            elif node.type in _CONTAINERS:
                self._enter(node, scope)
            elif not scope.is_local:
                self._other(node, scope)

    def _enter(self, node: "Node | None", scope: _Scope) -> None:
        if node and len(scope.owners) < 20:
            children, first = node.named_children, 0
            for child in children:
                if child.type in _DECORATORS:
                    first = first or child.start_point.row + 1
                elif first and "comment" not in child.type:
                    self._decorator_lines[child.id], first = first, 0
            self._pending += [(child, scope) for child in reversed(children)]

    def _add(self, node: "Node", name: str, scope: _Scope, kind: DefinitionKind, value: "Node | None" = None) -> None:
        if _NAME.fullmatch(name):
            mark = "".join(re.findall(r"[?!]$", text_of(node.child_by_field_name("name"))))
            found = Definition(name, scope.owners, kind, *_lines(node), _literal(value))
            self.found.append(found._replace(decorator_line=self._decorator_lines.get(node.id, 0), mark=mark))

    def _function(self, node: "Node", name: str, scope: _Scope) -> None:
        if receiver := node.child_by_field_name("receiver"):
            types = [_type_name(child.child_by_field_name("type")) for child in receiver.named_children]
            scope = _Scope(tuple(types[:1]))
        *qualifiers, name = name.split("::")
        scope = _Scope((*scope.owners, *qualifiers))
        self._add(node, name, scope, DefinitionKind.FUNCTION)
        inner = _Scope((*scope.owners, name), is_local=True)
        parameters = (node.child_by_field_name("declarator") or node).child_by_field_name("parameters")
        pending = list(parameters.named_children) if parameters else []
        while pending:
            parameter = pending.pop()
            pattern = parameter.child_by_field_name("pattern") or parameter
            if pattern.type == "object_pattern":
                pending += pattern.named_children
            elif default := _value_of(parameter):
                self._add(parameter, _name_of(parameter), inner, DefinitionKind.PARAMETER, default)
        self._enter(node.child_by_field_name("body"), inner)

    def _type(self, node: "Node", scope: _Scope) -> None:
        if node.type in _C_TYPES and not node.child_by_field_name("body"):
            return
        name = _name_of(node).rpartition("::")[2]
        if not _NAME.fullmatch(name):
            self._enter(node, scope)
            return
        inherits = node.type in _OPEN_TYPES or any(child.type in _BASE_LISTS for child in node.named_children)
        found = Definition(name, scope.owners, DefinitionKind.TYPE, *_lines(node), None, inherits)
        self.found.append(found._replace(decorator_line=self._decorator_lines.get(node.id, 0)))
        self._enter(node, _Scope((*scope.owners, name)))

    def _value(self, node: "Node", scope: _Scope) -> None:
        declarator = node.child_by_field_name("declarator")
        name, value = _name_of(node), _value_of(declarator or node) or _value_of(node)
        if not name or (declarator and declarator.type == "variable_declarator"):
            self._enter(node, scope)
            return
        while value and value.type in _WRAPPERS and value.named_children:
            value = value.named_children[0]
        name = name.removeprefix("module.").removeprefix("exports.")
        if declarator and declarator.type == "function_declarator":
            self._function(node, name, scope)
        elif value and value.type in _INLINE_FUNCTIONS:
            self._function(value, name, scope)
        elif scope.is_local:
            if name.startswith(("self.", "this.")):
                self._add(node, name[5:], _Scope(scope.owners[:-1]), DefinitionKind.FIELD, value)
        else:
            self._add(node, name, scope, DefinitionKind.FIELD if scope.owners else DefinitionKind.CONSTANT, value)
            if node.type in ("const_spec", "var_spec", "field_declaration"):
                for other in node.children_by_field_name("name")[1:]:
                    self._add(other, text_of(other), scope, self.found[-1].kind if self.found else DefinitionKind.FIELD)
            if value and value.type in ("object", "dictionary"):
                self._enter(value, _Scope((*scope.owners, name)))

    def _other(self, node: "Node", scope: _Scope) -> None:
        """Aliases, re-exports, and members that have no declaration of their own."""
        if node.type in _ALIASES:
            # Ruby's `alias new old` calls the old name its alias.
            fields = map(node.child_by_field_name, ("name",) if node.type == "alias" else ("alias", "name"))
            name = next(filter(None, fields), node.children[-1])
            self._add(node, text_of(name).lstrip(":"), scope, DefinitionKind.ALIAS)
        elif node.type == "call" and text_of(node.child_by_field_name("method")).startswith(("attr_", "alias_method")):
            for symbol in re.findall(r":(\w+)", text_of(node.child_by_field_name("arguments"))):
                self._add(node, symbol, scope, DefinitionKind.FIELD)
        elif node.type == "property_identifier" and node.parent and node.parent.type == "enum_body":
            self._add(node, text_of(node), scope, DefinitionKind.FIELD)
        elif node.type in ("dotted_name", "identifier", "scoped_identifier") and self._is_reexport(node):
            self._add(node, text_of(node).rpartition("::")[2], scope, DefinitionKind.ALIAS)

    def _is_reexport(self, node: "Node") -> bool:
        parent = node.parent
        if parent and parent.type == "import_from_statement":
            return self._exports_imports and node != parent.child_by_field_name("module_name")
        if parent and parent.type == "scoped_use_list":
            return False
        while parent and parent.type in ("use_list", "scoped_use_list"):
            parent = parent.parent
        return bool(parent and parent.type == "use_declaration" and parent.children[0].type == "visibility_modifier")


def _name_of(node: "Node") -> str:
    """The name that a declaration gives, without the signs that PHP, Ruby and JavaScript put around one."""
    while inner := node.child_by_field_name("declarator"):
        node = inner
    name: Node | None = node
    if node.type == "const_element" or node.type == "reference_declarator":
        name = node.named_children[0] if node.named_children else None
        name = name and (name.child_by_field_name("declarator") or name)
    elif not node.type.endswith("identifier"):
        fields = map(node.child_by_field_name, ("name", "left", "key", "property", "pattern"))
        name = next(filter(None, fields), None)
    return text_of(name).strip("\"'").lstrip("$#@").rstrip("?!")


def _value_of(node: "Node") -> "Node | None":
    for field in ("value", "right", "default_value"):
        if value := node.child_by_field_name(field):
            return value
    children = node.children
    if len(children) > 2 and children[-2].type == "=":
        return children[-1]
    return None


def _type_name(node: "Node | None") -> str:
    """`Berth` from `*Berth`, `Berth<T>` or `port::Berth`."""
    names = _NAME.findall(re.split(r"[<\[]", text_of(node))[0])
    return str(names[-1]) if names else ""


def _literal(node: "Node | None") -> str | None:
    if node is None or node.end_byte - node.start_byte > 1000:
        return None
    text = text_of(node)
    declared = _DECLARED_DEFAULT.match(text)
    return read_literal(declared[1] if declared else text)


def _lines(node: "Node") -> tuple[int, int]:
    """The first and last line of a node. A C macro ends after its line break."""
    end = node.end_point
    return node.start_point.row + 1, end.row + bool(end.column)
