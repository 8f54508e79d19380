"""The speed of rsttree beside its peers, as Markdown tables. From the repository's root:

    python -m benchmarks.speed GUM [--gcdt GCDT] [--peers PYTHON]

PYTHON is the interpreter of an environment that has dipo and rst2dep. Without it, only rsttree is timed.
"""
