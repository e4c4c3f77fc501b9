"""The only importer of clingo: facts in, plain values out."""
