"""The errors that ECMAScript reports before running a program, except for clashes between declarations.

The grammar is wider than the language, and a tree may also come from ESTree, so this pass checks both. It also marks
strict code. Coming first, it is what keeps trees that are too deep from the recursive passes.
"""

import re
from collections.abc import Sequence

from jsvm.syntax import ast
from jsvm.syntax.checks.context import Check, Context, ContextWalker, NameScope, lookup_name
from jsvm.syntax.parse.literals import find_legacy_escape, to_code_points
from jsvm.syntax.parse.scanner import KEYWORDS
from jsvm.syntax.source import Source

_STRICT_WORDS = frozenset(
    ("implements", "interface", "let", "package", "private", "protected", "public", "static", "yield")
)
_RESTRICTED_NAMES = KEYWORDS | _STRICT_WORDS | {"await", "arguments"}
_DESTRUCTURING = (ast.ArrayPattern, ast.ObjectPattern)


def check_early_errors(
    program: ast.Program, source: Source, is_commonjs: bool = False, is_strict: bool = False
) -> None:
    """Raise `CompileError` for the first error, and set `strict` on the program and its functions."""
    is_module = program.source_type == "module"
    program.strict = is_strict or is_module or _find_use_strict(program.body) is not None
    context = Context(
        program.strict,
        can_return=is_commonjs,
        can_await=is_module,
        reserves_await=is_module,
        has_new_target=is_commonjs,
    )
    _Checker(source, is_module).run(program, context)


def _find_use_strict(body: Sequence[ast.Statement]) -> ast.Statement | None:
    for statement in body:
        if not isinstance(statement, ast.ExpressionStatement) or statement.directive is None:
            break
        if statement.directive == "use strict":
            return statement
    return None


class _Checker(ContextWalker):
    def __init__(self, source: Source, is_module: bool) -> None:
        super().__init__(source)
        self._is_module = is_module

    def _is_trivially_valid(self, node: ast.Node) -> bool:
        return type(node) is ast.Identifier and node.name not in _RESTRICTED_NAMES

    # Names and literals

    def check_Identifier(self, node: ast.Identifier, context: Context) -> None:
        name = node.name
        if name not in _RESTRICTED_NAMES:
            return
        if name in KEYWORDS or (name == "await" and context.reserves_await) or (name == "yield" and context.can_yield):
            self._fail(node, f"'{name}' is a reserved word and can't be used as a name")
        if context.strict and name in _STRICT_WORDS:
            self._fail(node, f"'{name}' is a reserved word in strict mode and can't be used as a name")
        if name == "arguments" and not context.has_arguments:
            self._fail(node, "'arguments' is not allowed in a class field or static block")

    def check_PrivateIdentifier(self, node: ast.PrivateIdentifier, context: Context) -> None:
        self._fail(node, f"'#{node.name}' must follow a '.' or come before 'in'")

    def _check_private_use(self, node: ast.PrivateIdentifier, context: Context) -> None:
        if not lookup_name(context.private_names, node.name):
            self._fail(node, f"'#{node.name}' is not declared in an enclosing class")

    def check_Literal(self, node: ast.Literal, context: Context) -> None:
        if not context.strict:
            return
        if isinstance(node.value, float) and node.raw[:1] == "0" and node.raw[1:2].isdigit():
            self._fail(node, "a number can't start with 0 in strict mode", "drop the 0, or write 0o for octal")
        if isinstance(node.value, str) and find_legacy_escape(node.raw) is not None:
            self._fail(node, "octal escapes, \\8 and \\9 are not allowed in strict mode")

    def check_TemplateElement(self, node: ast.TemplateElement, context: Context) -> None:
        if node.cooked is None:
            self._fail(node, "invalid escape sequence in a template string")

    def check_TaggedTemplateExpression(self, node: ast.TaggedTemplateExpression, context: Context) -> None:
        self._queue_all((node.tag, *node.quasi.expressions), context)

    def check_ObjectExpression(self, node: ast.ObjectExpression, context: Context) -> None:
        has_prototype = False
        for member in node.properties:
            if isinstance(member, ast.SpreadElement):
                self._queue(member, context)
                continue
            self._queue_key(member, context)
            if member.method or member.kind != "init":
                self._queue_method(member, context)
                continue
            if not member.shorthand and ast.get_key_name(member.key, member.computed) == "__proto__":
                if has_prototype:
                    self._fail(member.key, "an object literal can set '__proto__' only once")
                has_prototype = True
            self._queue(member.value, context)

    def check_AssignmentPattern(self, node: ast.AssignmentPattern, context: Context) -> None:
        self._fail(node, "a default value is only allowed in a destructuring pattern", "use ':' to set a property")

    def check_ArrayPattern(self, node: ast.ArrayPattern | ast.ObjectPattern, context: Context) -> None:
        self._fail(node, "a destructuring pattern is not allowed here")

    check_ObjectPattern = check_ArrayPattern

    def _queue_key(
        self, member: ast.Property | ast.MethodDefinition | ast.PropertyDefinition, context: Context
    ) -> None:
        if member.computed or isinstance(member.key, ast.Literal):
            self._queue(member.key, context)
        elif isinstance(member, ast.Property) and isinstance(member.key, ast.PrivateIdentifier):
            self._fail(member.key, "a private name can only be declared in a class")

    # Operators

    def check_MemberExpression(self, node: ast.MemberExpression, context: Context) -> None:
        is_private = not node.computed and type(node.property) is ast.PrivateIdentifier
        if type(node.object) is not ast.Super or node.optional or is_private:
            self._queue(node.object, context)
        elif not context.has_super_property:
            self._fail(node.object, "'super' is only allowed in a method")
        if node.computed:
            self._queue(node.property, context)
        elif is_private:
            self._queue(node.property, context, self._check_private_use)

    def check_CallExpression(self, node: ast.CallExpression, context: Context) -> None:
        if type(node.callee) is not ast.Super or node.optional:
            self._queue(node.callee, context)
        elif not context.has_super_call:
            self._fail(node.callee, "'super()' is only allowed in the constructor of a class that extends another")
        self._queue_all(node.arguments, context)

    def check_Super(self, node: ast.Super, context: Context) -> None:
        self._fail(node, "'super' must be followed by arguments or a public property")

    def check_MetaProperty(self, node: ast.MetaProperty, context: Context) -> None:
        name = f"{node.meta.name}.{node.property.name}"
        if name not in ("new.target", "import.meta"):
            self._fail(node, f"'{name}' does not exist")
        if "\\" in self._source.text[node.property.start : node.property.end]:
            self._fail(node, f"'{name}' can't be written with an escape")
        if name == "new.target" and not context.has_new_target:
            self._fail(node, "'new.target' is only allowed in a function")
        if name == "import.meta" and not self._is_module:
            self._fail(node, "'import.meta' is only allowed in a module")

    def check_BinaryExpression(self, node: ast.BinaryExpression, context: Context) -> None:
        if node.operator == "in" and type(node.left) is ast.PrivateIdentifier:
            self._check_private_use(node.left, context)
            self._queue(node.right, context)
        else:
            self._check_children(node, context)

    def check_UnaryExpression(self, node: ast.UnaryExpression, context: Context) -> None:
        if node.operator == "delete":
            match node.argument.expression if isinstance(node.argument, ast.ChainExpression) else node.argument:
                case ast.Identifier() if context.strict:
                    self._fail(node, "a variable can't be deleted in strict mode")
                case ast.MemberExpression(property=ast.PrivateIdentifier()):
                    self._fail(node, "a private member can't be deleted")
        self._queue(node.argument, context)

    def check_YieldExpression(self, node: ast.YieldExpression, context: Context) -> None:
        if not context.can_yield or context.in_parameters:
            self._fail(node, "'yield' is only allowed in the body of a generator")
        self._queue(node.argument, context)

    def check_AwaitExpression(self, node: ast.AwaitExpression, context: Context) -> None:
        self._check_await(node, context)
        self._queue(node.argument, context)

    def _check_await(self, node: ast.Node, context: Context) -> None:
        if not context.can_await or context.in_parameters:
            self._fail(node, "'await' is only allowed in the body of an async function or at the top of a module")

    # Assignment targets and bindings

    def check_UpdateExpression(self, node: ast.UpdateExpression, context: Context) -> None:
        self._queue_outer_target(node.argument, context, self._check_simple_target)

    def check_AssignmentExpression(self, node: ast.AssignmentExpression, context: Context) -> None:
        queue = self._queue if node.operator in ("&&=", "||=", "??=") else self._queue_outer_target
        queue(node.left, context, self._check_target if node.operator == "=" else self._check_simple_target)
        self._queue(node.right, context)

    def _queue_outer_target(self, node: ast.Node, context: Context, check: Check) -> None:
        """For compatibility with the web, sloppy code may assign to a call. That throws when it runs."""
        if type(node) is ast.CallExpression and type(node.callee) is not ast.Super and not context.strict:
            self._queue(node, context)
        else:
            self._queue(node, context, check)

    def _check_simple_target(self, node: ast.Node, context: Context) -> None:
        if type(node) is ast.Identifier:
            self._check_assigned_name(node, context)
        elif type(node) is ast.MemberExpression:
            self.check_MemberExpression(node, context)
        else:
            self._fail(node, "invalid assignment target: only a variable or a property can be assigned to")

    def _check_assigned_name(self, node: ast.Identifier, context: Context) -> None:
        if context.strict and node.name in ("eval", "arguments"):
            self._fail(node, f"'{node.name}' can't be declared or assigned to in strict mode")
        self.check_Identifier(node, context)

    def _check_target(self, node: ast.Node, context: Context) -> None:
        if not self._queue_destructuring(node, context, self._check_target):
            self._check_simple_target(node, context)

    def _check_binding(self, node: ast.Node, context: Context) -> None:
        if type(node) is ast.Identifier:
            self._check_assigned_name(node, context)
        elif not self._queue_destructuring(node, context, self._check_binding):
            self._fail(node, "expected a name or a destructuring pattern")

    def _check_lexical_binding(self, node: ast.Node, context: Context) -> None:
        if type(node) is ast.Identifier and node.name == "let":
            self._fail(node, "'let' can't be declared with 'let' or 'const'")
        if not self._queue_destructuring(node, context, self._check_lexical_binding):
            self._check_binding(node, context)

    def _queue_destructuring(self, node: ast.Node, context: Context, check: Check) -> bool:
        """If a node is an array or object pattern, queue its targets for `check`."""
        if type(node) is ast.ArrayPattern:
            self._queue_elements(node.elements, context, check)
        elif type(node) is ast.ObjectPattern:
            for member in node.properties:
                if isinstance(member, ast.Property):
                    self._queue_key(member, context)
                    self._queue_elements([member.value], context, check)
                elif member is not node.properties[-1] or isinstance(member.argument, _DESTRUCTURING):
                    self._fail(member, "an object's rest element must come last, and can't be a pattern")
                else:
                    self._queue(member.argument, context, check)
        else:
            return False
        return True

    def _queue_elements(self, elements: Sequence[ast.Pattern | None], context: Context, check: Check) -> None:
        for element in elements:
            if type(element) is ast.AssignmentPattern:
                self._queue(element.left, context, check)
                self._queue(element.right, context)
            elif type(element) is ast.RestElement:
                if element is not elements[-1]:
                    self._fail(element, "a rest element must come last")
                self._queue(element.argument, context, check)
            else:
                self._queue(element, context, check)

    def check_VariableDeclaration(self, node: ast.VariableDeclaration, context: Context) -> None:
        for declarator in node.declarations:
            if declarator.init is None and (
                node.kind not in ("var", "let") or type(declarator.id) is not ast.Identifier
            ):
                subject = "a destructuring" if node.kind in ("var", "let") else f"a '{node.kind}'"
                self._fail(declarator, f"{subject} declaration needs an initial value")
        self._check_declarators(node, context)

    def _check_declarators(self, node: ast.VariableDeclaration, context: Context) -> None:
        check = self._check_binding if node.kind == "var" else self._check_lexical_binding
        if node.kind == "await using":
            self._check_await(node, context)
        for declarator in node.declarations:
            if node.kind in ast.USING_KINDS and type(declarator.id) is not ast.Identifier:
                self._fail(declarator.id, f"'{node.kind}' can't declare a destructuring pattern")
            self._queue(declarator.id, context, check)
            self._queue(declarator.init, context)

    def _reject_using(self, nodes: Sequence[ast.Node | None], position: str) -> None:
        for node in nodes:
            if isinstance(node, ast.VariableDeclaration) and node.kind in ast.USING_KINDS:
                self._fail(node, f"'{node.kind}' is not allowed {position}")

    def check_CatchClause(self, node: ast.CatchClause, context: Context) -> None:
        self._queue(node.param, context, self._check_binding)
        self._queue(node.body, context)

    # Statements

    def _queue_body(self, body: ast.Statement | None, context: Context, allows_function: bool = False) -> None:
        """Queue the substatement of an `if`, loop or label, which may not be a declaration."""
        match body:
            case ast.FunctionAST(is_async=False, is_generator=False) if allows_function and not context.strict:
                pass
            case (
                ast.FunctionAST()
                | ast.ClassAST()
                | ast.VariableDeclaration(kind="let" | "const" | "using" | "await using")
            ):
                self._fail(body, "a declaration is not allowed here", "put it in a block, between '{' and '}'")
            case ast.LabeledStatement():
                self._queue(body, context, self._check_substatement_label)
                return
        self._queue(body, context)

    def check_IfStatement(self, node: ast.IfStatement, context: Context) -> None:
        self._queue(node.test, context)
        self._queue_body(node.consequent, context, allows_function=True)
        self._queue_body(node.alternate, context, allows_function=True)

    def check_WithStatement(self, node: ast.WithStatement, context: Context) -> None:
        if context.strict:
            self._fail(node, "'with' is not allowed in strict mode")
        self._queue(node.object, context)
        self._queue_body(node.body, context)

    def _queue_loop_body(self, body: ast.Statement, context: Context) -> None:
        self._queue_body(body, context._replace(can_break=True, can_continue=True))

    def check_WhileStatement(self, node: ast.WhileStatement, context: Context) -> None:
        self._queue(node.test, context)
        self._queue_loop_body(node.body, context)

    def check_DoWhileStatement(self, node: ast.DoWhileStatement, context: Context) -> None:
        self._queue_loop_body(node.body, context)
        self._queue(node.test, context)

    def check_ForStatement(self, node: ast.ForStatement, context: Context) -> None:
        self._queue_all((node.init, node.test, node.update), context)
        self._queue_loop_body(node.body, context)

    def check_ForInStatement(self, node: ast.ForInStatement | ast.ForOfStatement, context: Context) -> None:
        left = node.left
        if isinstance(left, ast.VariableDeclaration):
            if type(node) is ast.ForInStatement:
                self._reject_using([left], "in a for-in loop")
            first = left.declarations[0]
            is_legacy = type(node) is ast.ForInStatement and left.kind == "var" and type(first.id) is ast.Identifier
            if len(left.declarations) > 1 or (first.init and (context.strict or not is_legacy)):
                self._fail(left, "a for-in or for-of loop declares one variable, with no initial value")
            self._queue(left, context, self._check_declarators)
        else:
            self._queue_outer_target(left, context, self._check_target)
        self._queue(node.right, context)
        self._queue_loop_body(node.body, context)

    def check_ForOfStatement(self, node: ast.ForOfStatement, context: Context) -> None:
        if node.is_await:
            self._check_await(node, context)
        self.check_ForInStatement(node, context)

    def check_SwitchStatement(self, node: ast.SwitchStatement, context: Context) -> None:
        defaults = [case for case in node.cases if case.test is None]
        if len(defaults) > 1:
            self._fail(defaults[1], "a switch can have only one 'default'")
        for case in node.cases:
            self._reject_using(case.consequent, "directly in a 'case'")
        self._queue(node.discriminant, context)
        self._queue_all(node.cases, context._replace(can_break=True))

    def check_LabeledStatement(
        self, node: ast.LabeledStatement, context: Context, is_substatement: bool = False
    ) -> None:
        labels: dict[str, bool] = {}
        body: ast.Statement = node
        while isinstance(body, ast.LabeledStatement):
            name = body.label.name
            self.check_Identifier(body.label, context)
            if name in labels or lookup_name(context.labels, name) is not None:
                self._fail(body.label, f"the label '{name}' is already in use")
            labels[name] = False
            body = body.body
        self._depth += len(labels) - 1
        chain = NameScope(dict.fromkeys(labels, isinstance(body, ast.LOOPS)), context.labels)
        self._queue_body(body, context._replace(labels=chain), allows_function=not is_substatement)

    def _check_substatement_label(self, node: ast.LabeledStatement, context: Context) -> None:
        self.check_LabeledStatement(node, context, is_substatement=True)

    def check_BreakStatement(self, node: ast.BreakStatement, context: Context) -> None:
        if node.label:
            self._is_loop_label(node.label, context)
        elif not context.can_break:
            self._fail(node, "'break' is only allowed in a loop or a switch")

    def check_ContinueStatement(self, node: ast.ContinueStatement, context: Context) -> None:
        if node.label and not self._is_loop_label(node.label, context):
            self._fail(node.label, f"'continue' needs the label of a loop, which '{node.label.name}' is not")
        if not context.can_continue:
            self._fail(node, "'continue' is only allowed in a loop")

    def _is_loop_label(self, label: ast.Identifier, context: Context) -> bool:
        is_loop = lookup_name(context.labels, label.name)
        if is_loop is None:
            self._fail(label, f"no enclosing statement has the label '{label.name}'")
        return is_loop

    def check_ReturnStatement(self, node: ast.ReturnStatement, context: Context) -> None:
        if not context.can_return:
            self._fail(node, "'return' is only allowed in a function")
        self._queue(node.argument, context)

    # Functions and classes

    def check_FunctionAST(self, node: ast.FunctionAST, context: Context) -> None:
        if node.form == "declaration" and node.id is None:
            self._fail(node, "a function declaration needs a name")
        self._check_function(node, context)

    def _check_function(self, node: ast.FunctionAST, outer: Context) -> None:
        """A method's `outer` already says whether it may call `super`."""
        directive = _find_use_strict(node.body.body) if isinstance(node.body, ast.BlockStatement) else None
        if directive and any(type(param) is not ast.Identifier for param in node.params):
            self._fail(directive, "'use strict' is not allowed in a function with default, rest or pattern parameters")
        node.strict = outer.strict or directive is not None
        is_arrow, is_method = node.form == "arrow", node.form == "method"
        inner = Context(
            node.strict,
            can_return=True,
            can_await=node.is_async,
            reserves_await=node.is_async or self._is_module,
            has_new_target=outer.has_new_target or not is_arrow,
            can_yield=node.is_generator,
            has_arguments=outer.has_arguments or not is_arrow,
            has_super_property=is_method or (is_arrow and outer.has_super_property),
            has_super_call=(is_method or is_arrow) and outer.has_super_call,
            private_names=outer.private_names,
        )
        if node.id:
            named_in = outer._replace(strict=node.strict) if node.form == "declaration" else inner
            self._check_assigned_name(node.id, named_in)
        if node.params:
            parameters = inner._replace(
                in_parameters=True,
                can_yield=inner.can_yield or (is_arrow and outer.can_yield),
                reserves_await=inner.reserves_await or (is_arrow and outer.reserves_await),
            )
            self._queue_elements(node.params, parameters, self._check_binding)
        self._queue(node.body, inner)

    def _queue_method(
        self, member: ast.Property | ast.MethodDefinition, context: Context, derived: bool = False
    ) -> None:
        function = member.value
        assert isinstance(function, ast.FunctionAST)
        if member.kind == "get" and function.params:
            self._fail(function.params[0], "a getter takes no parameters")
        if member.kind == "set" and (len(function.params) != 1 or isinstance(function.params[0], ast.RestElement)):
            self._fail(member.key, "a setter takes exactly one parameter")
        self._queue(function, context._replace(has_super_call=derived and member.kind == "constructor"))

    def check_ClassAST(self, node: ast.ClassAST, context: Context) -> None:
        if node.form == "declaration" and node.id is None:
            self._fail(node, "a class declaration needs a name")
        self._check_class(node, context)

    def _check_class(self, node: ast.ClassAST, context: Context) -> None:
        context = context._replace(strict=True)
        self._queue(node.id, context, self._check_binding)
        self._queue(node.super_class, context)
        members = [member for member in node.body.body if not isinstance(member, ast.StaticBlock)]
        self._check_member_names(members)
        context = context._replace(private_names=NameScope(self._collect_private_names(members), context.private_names))
        initializer = Context(
            strict=True,
            can_return=False,
            can_await=False,
            reserves_await=True,
            has_new_target=True,
            has_arguments=False,
            has_super_property=True,
            private_names=context.private_names,
        )
        for member in node.body.body:
            if isinstance(member, ast.StaticBlock):
                self._queue(member, initializer)
                continue
            self._queue_key(member, context)
            if isinstance(member, ast.MethodDefinition):
                self._queue_method(member, context, derived=node.super_class is not None)
            else:
                self._queue(member.value, initializer._replace(reserves_await=self._is_module))

    def _check_member_names(self, members: list[ast.MethodDefinition | ast.PropertyDefinition]) -> None:
        has_constructor = False
        for member in members:
            name = ast.get_key_name(member.key, member.computed)
            if name == "prototype" and member.static:
                self._fail(member.key, "a class can't have a static member named 'prototype'")
            if name != "constructor":
                continue
            if isinstance(member, ast.PropertyDefinition):
                self._fail(member.key, "a class can't have a field named 'constructor'")
            if member.static:
                continue
            if member.kind != "constructor" or member.value.is_async or member.value.is_generator:
                self._fail(member.key, "a constructor can't be an accessor, a generator or async")
            if has_constructor:
                self._fail(member.key, "a class can have only one constructor")
            has_constructor = True

    def _collect_private_names(self, members: list[ast.MethodDefinition | ast.PropertyDefinition]) -> dict[str, bool]:
        # For each name, the one member that may still share it: the other half of an accessor.
        partners: dict[str, tuple[str, bool] | None] = {}
        for member in members:
            if isinstance(member.key, ast.PrivateIdentifier):
                name, kind = member.key.name, member.kind if isinstance(member, ast.MethodDefinition) else "field"
                if name == "constructor":
                    self._fail(member.key, "a private member can't be named '#constructor'")
                if name in partners and partners[name] != (kind, member.static):
                    self._fail(member.key, f"'#{name}' is already declared in this class")
                partner = {"get": "set", "set": "get"}.get(kind)
                partners[name] = (partner, member.static) if partner and name not in partners else None
        return dict.fromkeys(partners, True)

    # Modules

    def check_Program(self, node: ast.Program, context: Context) -> None:
        if not self._is_module and not context.can_return:
            self._reject_using(node.body, "at the top level of a script")
        for statement in node.body:
            is_module_item = self._is_module and isinstance(statement, ast.MODULE_ITEMS)
            self._queue(statement, context, self._check_module_item if is_module_item else None)

    def _reject_module_item(self, node: ast.Statement, context: Context) -> None:
        keyword = "import" if isinstance(node, ast.ImportDeclaration) else "export"
        self._fail(node, f"'{keyword}' is only allowed at the top level of a module")

    check_ImportDeclaration = check_ExportNamedDeclaration = _reject_module_item
    check_ExportDefaultDeclaration = check_ExportAllDeclaration = _reject_module_item

    def _check_module_item(self, node: ast.Statement, context: Context) -> None:
        keys = set()
        for attribute in getattr(node, "attributes", ()):
            if (key := ast.get_key_name(attribute.key)) in keys:
                self._fail(attribute, f"the attribute '{key}' is given twice")
            keys.add(key)
        self._queue(getattr(node, "source", None), context)
        names = [name for specifier in getattr(node, "specifiers", ()) for name in ast.children(specifier)]
        for name in (*names, getattr(node, "exported", None)):
            if isinstance(name, ast.Literal) and re.search("[\ud800-\udfff]", to_code_points(str(name.value))):
                self._fail(name, "an export name can't contain an unpaired surrogate")
        match node:
            case ast.ImportDeclaration():
                self._queue_all((specifier.local for specifier in node.specifiers), context, self._check_binding)
            case ast.ExportDefaultDeclaration(declaration=ast.FunctionAST()):
                self._queue(node.declaration, context, self._check_function)
            case ast.ExportDefaultDeclaration(declaration=ast.ClassAST()):
                self._queue(node.declaration, context, self._check_class)
            case ast.ExportDefaultDeclaration():
                self._queue(node.declaration, context)
            case ast.ExportNamedDeclaration(source=None):
                self._reject_using([node.declaration], "after 'export'")
                self._queue(node.declaration, context)
                for specifier in node.specifiers:
                    if isinstance(specifier.local, ast.Literal):
                        self._fail(specifier.local, "a string can name an export only of another module")
                    self._queue(specifier.local, context)
