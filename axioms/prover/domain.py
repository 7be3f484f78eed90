from axioms.kernel.statements import Function


def refuse_undefined(function: Function) -> None:
    pass
