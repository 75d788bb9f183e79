"""Writing results as JSON, CSV, plots and pages. `plots` imports Matplotlib, so it is not exported here."""

from .summary import Report, Summary
from .tables import TextTable, printable, table_text
from .wording import forfeit_notice, percent, percent_range, unfamiliar_notice
