"""The views of the Diagnose page."""

from tsterm.views.view import Cost, View

VIEWS = (
    View(
        "checks.tests",
        "Tests",
        "ADF, KPSS; Ljung-Box; Jarque-Bera; ARCH-LM",
        "check",
        cost=Cost.SLOW,
    ),
    View("residuals.over_time", "Residuals", "Residuals", "check"),
    View("residuals.numbers", command="residuals"),
    View("residuals.acf", "ACF", "Residuals; ACF; Significance band", "check"),
    View("residuals.squares_acf", "Squares", "ACF; ARCH-LM", "check"),
    View("residuals.histogram", "Histogram", "Residuals; Jarque-Bera", "check"),
    View("residuals.quantiles", "Q-Q", "Q-Q plot", "check"),
    View("residuals.tails", "Tails", "Q-Q plot; Jarque-Bera", "check"),
    View("roots.circle", "Roots", "Roots; Weakly stationary; Strictly stationary", "check"),
    View("advice.for_command_line", command="check"),
    View("advice.on_forecast", command="forecast"),
)
