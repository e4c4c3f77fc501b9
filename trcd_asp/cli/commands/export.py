"""Write a saved result or a model as a report, a picture, or in another tool's form.

The ending of each file picks its form:
  .html            a report to hand to a colleague, in one file that works offline
  .svg .png .pdf   a picture (needs the `plot` extra)
  .toml            a model to query; unoriented edges take one member's directions
  .csv             one row for each dependency
  .dot .lp         Graphviz text, ASP facts
  .dagitty         dagitty text, for plain DAGs
  .json            the whole result

Example:
  trcd-asp export result.json report.html picture.svg model.toml
  trcd-asp export result.json gpa.png --focus gpa
"""

from argparse import ArgumentParser, Namespace

from trcd_asp.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", help="a result saved as JSON, a model file, or a plain DAG")
    parser.add_argument("files", nargs="+", metavar="file", help="a file to write")
    look = parser.add_argument_group("for pictures").add_mutually_exclusive_group()
    look.add_argument("--focus", metavar="ATTRIBUTE", help="show only the causes of this outcome")
    look.add_argument("--slices", action="store_true", help="draw over the schema, in two time slices")


def run(arguments: Namespace) -> None:
    from trcd_asp.report.exports import require_writable, save_all
    from trcd_asp.report.pictures import PICTURE_FORMATS
    from trcd_asp.results.saved import load_either

    forms = {*map(require_writable, arguments.files)}
    if (arguments.focus is not None or arguments.slices) and forms.isdisjoint(PICTURE_FORMATS):
        raise InputError(f"--focus and --slices go with a picture: {', '.join(PICTURE_FORMATS)}")
    save_all(load_either(arguments.source), arguments.files, focus=arguments.focus, slices=arguments.slices)
