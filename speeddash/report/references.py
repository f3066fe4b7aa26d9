"""The papers that a report cites."""

REFERENCES = (
    "Schnipke, D. L. and Scrams, D. J. (1997). Modeling item response times with a two-state "
    "mixture model. Journal of Educational Measurement, 34, 213-232.",
    "van der Linden, W. J. (2006). A lognormal model for response times on test items. Journal of "
    "Educational and Behavioral Statistics, 31, 181-204.",
    "Verhelst, N. D., Verstralen, H. H. F. M. and Jansen, M. G. H. (1992). A logistic model for "
    "time limit tests. Measurement and Research Department Reports 92-1. Arnhem: Cito.",
    "Yamamoto, K. (1995). Estimating the effects of test length and test time on parameter "
    "estimation using the HYBRID model. TOEFL Technical Report TR-10, ETS RR-95-2. Princeton: "
    "Educational Testing Service.",
)
