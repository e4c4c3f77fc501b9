"""Write a saved result or a model as a picture, or in another tool's form.

The ending of each file picks its form:
  .svg .png .pdf   a picture (needs the `plot` extra)
  .toml            a model to query; unoriented edges take one member's directions
  .csv             one row for each dependency
  .dot .lp         Graphviz text, ASP facts
  .dagitty         dagitty text, for plain DAGs
  .json            the whole result

Example:
  trcd-asp export result.json picture.svg model.toml
"""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", help="a result saved as JSON, a model file, or a plain DAG")
    parser.add_argument("files", nargs="+", metavar="file", help="a file to write")


def run(arguments: Namespace) -> None:
    from trcd_asp.report.exports import require_writable, save_all
    from trcd_asp.report.structure import load_either

    for path in arguments.files:
        require_writable(path)
    save_all(load_either(arguments.source), arguments.files)
