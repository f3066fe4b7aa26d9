"""Did time pressure distort the items?"""

from speeddash.findings.items import corrected, diagnostics, difficulty, order, table

CHANGES = (order.early_against_late, corrected.shift, corrected.scatterplots, difficulty.items)
CHECKS = (diagnostics.residuals, diagnostics.fit_of_items, diagnostics.passages, table.item_table)
