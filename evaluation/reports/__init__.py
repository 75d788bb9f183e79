"""Writing results as JSON, CSV, plots and pages. Matplotlib and Jinja are imported only once they are needed."""

from typing import TYPE_CHECKING

from ...envs.support import lazy_names
from .files import write_csv, write_json, write_records
from .folder import ADVICE, LOCK, MAX_REPORT_BYTES, RUN_FACTS, locked, report_folder
from .pages import fragment, write_page
from .provenance import game_terms, hardware, pretrained_meaning, versions
from .report import Report
from .summary import Summary
from .tables import TextTable, printable, table_text
from .usage import USAGE_COLUMNS, Usage, usage_tables
from .wording import agent_notices, forfeit_notice, percent, percent_range, signed_range, unfamiliar_notice

if TYPE_CHECKING:
    from .plots import interval_plot, legend_below, new_plot, pdf, png, shortened
else:
    __getattr__, __dir__ = lazy_names(
        __name__, {".plots": ["interval_plot", "legend_below", "new_plot", "pdf", "png", "shortened"]}
    )
