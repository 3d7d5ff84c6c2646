"""Writes the references of the public C++ and Python names, from their comments.

With --check it writes nothing, and fails if they are out of date.
"""

import ast
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

ROOT = Path(__file__).resolve().parent.parent
PREFACE = "`python3 .ci/reference.py` makes this page from the comments in the source."
DOXYGEN = """
QUIET = YES
WARNINGS = NO
EXTRACT_ALL = YES
GENERATE_HTML = NO
GENERATE_LATEX = NO
GENERATE_XML = YES
XML_PROGRAMLISTING = NO
AUTOLINK_SUPPORT = NO
MACRO_EXPANSION = YES
PREDEFINED = KOKKOS_INLINE_FUNCTION= KOKKOS_FUNCTION= KOKKOS_FORCEINLINE_FUNCTION= KOKKR_ANYWHERE=
EXCLUDE_SYMBOLS = detail kokkr::detail
"""


def entry(code: str, comment: str) -> str:
    return f"- `{code}`" + (f"  \n  {comment}" if comment else "")


# C++


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    inner = "".join(
        (f"`{text_of(child)}`" if child.tag == "computeroutput" else text_of(child))
        + (child.tail or "")
        for child in element
    )
    return re.sub(r"\s+", " ", (element.text or "") + inner)


def comment_of(element: Element) -> str:
    parts = (text_of(element.find(f"{kind}description")) for kind in ("brief", "detailed"))
    return " ".join(" ".join(parts).replace("<", "&lt;").split())


def declaration(member: Element) -> str:
    kind, name = member.get("kind"), text_of(member.find("name"))
    if kind == "enum":
        values = (text_of(value.find("name")) for value in member.iter("enumvalue"))
        return f"enum {name} {{{', '.join(values)}}}"
    parts = (text_of(member.find(tag)) for tag in ("type", "argsstring", "initializer"))
    type_, arguments, initial = parts
    code = (
        f"using {name} = {type_}" if kind == "typedef" else f"{type_} {name}{arguments} {initial}"
    )
    code = template_of(member) + ("static " if member.get("static") == "yes" else "") + code
    return re.sub(r"(?<=<) | (?=>)", "", " ".join(code.split()))


def template_of(element: Element) -> str:
    names = [
        " ".join(filter(None, (text_of(one.find(tag)) for tag in ("type", "declname"))))
        for one in element.findall("templateparamlist/param")
    ]
    return f"template <{', '.join(names)}> " if names else ""


def place_of(element: Element) -> tuple[str, int]:
    location = element.findall("location")[0]
    file = location.get("declfile") or location.attrib["file"]
    return file[file.rindex("kokkr/") :], int(location.get("declline") or location.attrib["line"])


def public_members(compound: Element) -> Iterator[Element]:
    for member in sorted(compound.iter("memberdef"), key=place_of):
        is_plumbing = re.search(r"~|operator=\(|=delete|&&other", declaration(member))
        if member.get("prot") == "public" and member.get("kind") != "friend" and not is_plumbing:
            yield member


def member_entry(member: Element) -> str:
    values = (
        f"`{text_of(value.find('name'))}`: {comment_of(value).rstrip('.')}."
        for value in member.iter("enumvalue")
        if comment_of(value)
    )
    return entry(declaration(member), " ".join([comment_of(member), *values]).strip())


def public_headers() -> list[str]:
    lists = [ROOT / name / "CMakeLists.txt" for name in ("core", "solvers", "io", "perf")]
    return [
        str(file.parent / header)
        for file in lists
        for headers in re.findall(r"PUBLIC_HEADERS([^)]*)", file.read_text())
        for header in re.findall(r"\S+\.hpp", headers)
    ]


def compounds() -> list[Element]:
    with tempfile.TemporaryDirectory() as folder:
        inputs = " ".join(f'"{header}"' for header in public_headers())
        settings = f"{DOXYGEN}INPUT = {inputs}\n"
        subprocess.run(["doxygen", "-"], input=settings, text=True, cwd=folder, check=True)
        files = sorted(Path(folder, "xml").glob("*.xml"))
        return [one for file in files for one in parse(file).findall("compounddef")]


def cpp_reference() -> str:
    headers: dict[str, list[tuple[bool, int, str]]] = {}
    for compound in compounds():
        kind, name = compound.get("kind"), text_of(compound.find("compoundname"))
        if not name.startswith("kokkr") or "detail" in name or compound.get("prot") == "private":
            continue
        if kind == "namespace":
            for member in public_members(compound):
                header, line = place_of(member)
                headers.setdefault(header, []).append((False, line, member_entry(member)))
        elif kind in ("class", "struct"):
            bases = ", ".join(text_of(base) for base in compound.findall("basecompoundref"))
            code = f"{template_of(compound)}{kind} {name}" + (f" : {bases}" if bases else "")
            members = "\n".join(map(member_entry, public_members(compound)))
            text = "\n\n".join(filter(None, [f"\n### `{code}`", comment_of(compound), members]))
            header, line = place_of(compound)
            headers.setdefault(header, []).append((True, line, text))
    page = (
        f"# C++ reference\n\n{PREFACE} [Library](library.md) shows how the names work together.\n"
    )
    for header, entries in sorted(headers.items()):
        body = "\n".join(text for _, _, text in sorted(entries)).strip()
        page += f"\n## `<{header}>`\n\n{body}\n"
    return page


# Python


def definitions(body: list[ast.stmt]) -> Iterator[tuple[str, ast.stmt, str]]:
    """Each name with its node and its docstring, which for a variable is the next statement."""
    for node, following in zip(body, [*body[1:], ast.Pass()], strict=True):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            yield ast.unparse(target), node, ast.get_docstring(ast.Module([following], [])) or ""


def signature(name: str, node: ast.stmt) -> str:
    if isinstance(node, ast.FunctionDef):
        result = ast.unparse(node.returns) if node.returns else ""
        if node.decorator_list:
            return f"{name}: {result}"
        return f"{name}({re.sub('^self(, )?', '', ast.unparse(node.args))}) -> {result}"
    if isinstance(node, ast.AnnAssign):
        return f"{name}: {ast.unparse(node.annotation)}"
    dataset = re.search(r"Dataset\[(.*)\]", ast.unparse(node))
    return f"{name}: {dataset[1]}" if dataset else name


def python_reference() -> str:
    known = {
        name: (node, comment)
        for file in sorted((ROOT / "python/kokkr").glob("*.py"))
        for name, node, comment in definitions(ast.parse(file.read_text()).body)
    }

    def members(kind: ast.ClassDef) -> Iterator[str]:
        for name, node, comment in definitions(kind.body):
            is_field = isinstance(node, ast.AnnAssign) and bool(kind.decorator_list)
            if not name.startswith("_") and (comment or is_field):
                yield entry(signature(name, node), " ".join(comment.split()))
        for base in map(ast.unparse, kind.bases):
            if base.startswith("_") and isinstance(parent := known[base][0], ast.ClassDef):
                yield from members(parent)

    exported = ast.literal_eval(ast.unparse(known["__all__"][0]).partition("= ")[2])
    names = ["ase.Kokkr" if name == "ase" else name for name in exported]
    page = (
        f"# Python reference\n\n{PREFACE} [Python](python.md) shows how the names work together.\n"
        "`Reals`, `Complexes` and `Integers` are NumPy arrays. Every result is also a `Result`.\n"
    )
    order = [ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign]
    for name in sorted(names, key=lambda name: order.index(type(known[name.split(".")[-1]][0]))):
        node, comment = known[name.rpartition(".")[2]]
        parts = [f"\n## `kokkr.{name}`"]
        if isinstance(node, ast.FunctionDef):
            parts.append(f"`{signature(name, node)}`")
        parts.append(comment)
        if isinstance(node, ast.ClassDef):
            parts.append("\n".join(members(node)))
        page += "\n\n".join(filter(None, parts)) + "\n"
    return page


def main() -> int:
    for name, page in ("cpp", cpp_reference()), ("python", python_reference()):
        path = ROOT / f"docs/reference-{name}.md"
        if "--check" not in sys.argv:
            path.write_text(page)
        elif path.read_text() != page:
            print(f"{path} is out of date; run python3 .ci/reference.py", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
