"""A comparison's files: JSON, CSV, tables in Markdown and LaTeX, figures as PDF, and one self-contained page."""

import re

from ...envs.support import Stage, write_file
from ...evaluation.reports import TextTable, pdf, png, printable, write_csv, write_json, write_page
from .plots import figures
from .runs import CurvePoint
from .summary import SUMMARY, Comparison

METHOD = (
    "Each run's final agent plays the task's fixed deals, all unseen in training. The interquartile mean (IQM) is "
    "that of the middle half of all runs. Intervals are stratified bootstraps over seeds (Agarwal et al., 2021), "
    "expanded for small samples. Seconds are CPU time in training, on one core. Run on {hardware}."
)
LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
}  # fmt: skip


def write_report(comparison: Comparison, stage: Stage) -> None:
    keys, runs, summary = ("algorithm", "reference", "task", "seed", "budget"), comparison.runs, comparison.summarise()
    named = [[*(getattr(run, key) for key in keys)] for run in runs]
    finals = [run.curve[-1] if run.curve else [None] * len(CurvePoint._fields) for run in runs]
    rows = ([*names, *final, run.error] for names, final, run in zip(named, finals, runs, strict=True))
    write_csv(stage("scores.csv"), [*keys, *CurvePoint._fields, "error"], rows)
    points = ([*names, *point] for names, run in zip(named, runs, strict=True) for point in run.curve)
    write_csv(stage("curves.csv"), [*keys, *CurvePoint._fields], points)

    table, caption = paper_table(comparison), [f"{summary.headline}.", *summary.findings]
    write_file(stage("table.md"), "\n\n".join([markdown(table), *map(_markdown_text, caption)]) + "\n")
    write_file(stage("table.tex"), latex(table, " ".join(caption)))
    plots = {}
    for name, (title, figure) in figures(comparison).items():
        write_file(stage(f"{name}.pdf"), pdf(figure))
        plots[title] = png(figure)
    hardware = "; ".join(sorted({run.hardware for run in runs if run.hardware})) or "no machine"
    write_page(stage("report.html"), "The Clockwork benchmark", summary, plots, METHOD.format(hardware=hardware))
    write_json(stage(SUMMARY), comparison.to_dict())


def paper_table(comparison: Comparison) -> TextTable:
    """The table by task, with the overall figures as its last rows."""
    table, overall = comparison.task_table(), comparison.overall_table()
    totals = [[title, *(row[column] for row in overall.rows), ""] for column, title in enumerate(overall.header)]
    return table._replace(rows=table.rows + totals[1:])


def markdown(table: TextTable) -> str:
    rule = ["---"] * table.text_columns + ["---:"] * (len(table.header) - table.text_columns)
    header, *rows = ([_markdown_text(cell) for cell in row] for row in (table.header, *table.rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_|<>\[\]$~&]", r"\\\g<0>", printable(text))


def latex(table: TextTable, caption: str) -> str:
    """It needs the packages booktabs and adjustbox."""
    header, *rows = (" & ".join(map(_latex_text, row)) + r" \\" for row in (table.header, *table.rows))
    overall = next(number for number, row in enumerate(table.rows) if row[0] == "Seeds")
    lines = [
        r"% Needs \usepackage{booktabs} and \usepackage{adjustbox}.", r"\begin{table}", r"\centering",
        rf"\caption{{{_latex_text(caption)}}}", r"\begin{adjustbox}{max width=\linewidth}",
        rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}", r"\toprule", header, r"\midrule", *rows[:overall],
        r"\midrule", *rows[overall:], r"\bottomrule", r"\end{tabular}", r"\end{adjustbox}", r"\end{table}",
    ]  # fmt: skip
    return "\n".join(lines) + "\n"


def _latex_text(text: str) -> str:
    return "".join(LATEX.get(character, character) for character in printable(text))
