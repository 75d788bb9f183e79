"""Writing results as JSON, CSV, plots and pages. `plots` imports Matplotlib, so it is not exported here."""

from .summary import Summary, TextTable
from .wording import forfeit_notice, percent, percent_range
