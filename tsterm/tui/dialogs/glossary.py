"""What the terms on each pane mean, for the help screen."""

TERMS = {
    "Weakly stationary":
        "The mean and the variance stay the same over time, and the covariance of two values "
        "depends only on how far apart they are. ARMA models need this.",
    "Strictly stationary":
        "Every stretch of the series has the same joint distribution, wherever it starts. With a "
        "finite variance this implies weak stationarity; for Gaussian data the two are the same.",
    "Differencing":
        "Modelling the changes y(t) − y(t−1), d times over, to remove a wandering level. A "
        "seasonal difference (D) subtracts the value one season earlier.",
    "Logs":
        "They turn swings that grow with the level into steady ones. Forecasts come back in the "
        "original units, as medians.",
    "Outlier, shift":
        "One value far from its neighbours, or a lasting jump in the level. The model can allow "
        "for each with a term of its own; the data is never altered.",
    "Anomaly":
        "A spike, a lasting departure, a change of spread or a flat line, judged against the "
        "series' own daily and weekly shape. Its score is how many times larger it is than the "
        "least that would be listed.",
    "Peak, threshold":
        "Both come from simulated paths of the forecast. The peak of a path is nearly always "
        "above the top of the forecast line. One path in ten crosses a threshold before the early "
        "date, and one in ten after the late one.",
    "ACF":
        "The correlation of the series with itself k steps earlier. It cuts off after lag q for "
        "MA(q), tails off for AR, and decays slowly where a difference is needed.",
    "PACF":
        "The correlation at lag k once the shorter lags are accounted for. It cuts off after lag "
        "p for AR(p), and tails off for MA.",
    "Significance band":
        "Where 95% of the bars would fall if there were no correlation. Expect one bar in twenty "
        "to pass it by chance.",
    "AR(p)":
        "Each value is a weighted sum of the p values before it, plus a new shock.",
    "MA(q)":
        "Each value is a new shock, plus a weighted sum of the q shocks before it.",
    "AIC, AICc, BIC":
        "−2 × log likelihood, plus a charge for each parameter: lower is better, and a gap under "
        "2 means little. AICc corrects AIC for short series; BIC charges more. They cannot "
        "compare models that differ in d, D or the transform: the backtest can.",
    "Relative likelihood":
        "exp((best − this) / 2): the support for a model, where the best admissible fit (*) "
        "has 1. A fit is inadmissible (!) if it did not converge, or its roots cancel or touch the "
        "unit circle. The table of numbers measures from the lowest score, admissible or not.",
    "Standard error":
        "The uncertainty of an estimate. A term whose 95% range includes zero is dimmed: the data "
        "does not show that it is needed.",
    "B":
        "The backshift operator: B y(t) = y(t−1), so (1 − B) is one difference.",
    "Mean, drift":
        "The constant: a level without differencing, a steady rise or fall after one.",
    "Bands":
        "The ranges that should hold 80% and 95% of outcomes if the model is right. The backtest "
        "shows how often they really did.",
    "Blend":
        "ARIMA combined with exponential smoothing and Theta forecasts, with wider bands that "
        "allow for their disagreement.",
    "ADF, KPSS":
        "Two tests with opposite starting points. ADF assumes a unit root, so a small p means "
        "stationary; KPSS assumes stationarity, so a small p means not.",
    "Newey-West":
        "An interval for the mean that allows for autocorrelation, which the naive one ignores.",
    "Residuals":
        "What the model failed to predict one step ahead. They should be white noise: "
        "uncorrelated, with a steady spread.",
    "Ljung-Box":
        "Tests the first autocorrelations together. A small p means that structure is left.",
    "Jarque-Bera":
        "Tests skewness and kurtosis. A small p means non-normal errors, so the bands may be off.",
    "ARCH-LM":
        "Tests whether large errors follow large errors. A small p means that volatility "
        "clusters.",
    "Q-Q plot":
        "Sorted residuals against a normal's. Ends that bend off the line are fat tails.",
    "Roots":
        "The solutions of the AR and MA polynomials. The process is stationary if every AR root "
        "lies outside the unit circle (its inverse inside), and invertible if every MA root does. "
        "An AR and an MA root that nearly coincide cancel, and both terms can go.",
    "Periodogram":
        "The variance at each cycle length. A sharp peak is a season.",
    "STL":
        "Splits the series into trend, season and remainder by local regression. A strength near "
        "1 means that the part dominates the remainder.",
    "Subseries":
        "Each month, weekday or hour on its own, to show whether the season is changing.",
    "Origin":
        "A past moment at which the model is refitted, on earlier data only, and made to forecast "
        "what then happened.",
    "Baselines":
        "Naive repeats the last value, seasonal naive the last season, and hourly data is also "
        "held to last week. Drift extends the line from the first value to the last, and the "
        "mean repeats the average so far.",
    "MAE, RMSE, sMAPE":
        "The mean absolute error, the root mean squared error, and the mean error as a "
        "percentage. Lower is better.",
    "MASE":
        "MAE divided by that of the in-sample seasonal naive forecast, so free of units.",
    "Diebold-Mariano":
        "Tests whether two forecasts' errors differ by more than chance.",
    "Hit rate":
        "How often the forecast's sign was right. A coin gets 50%.",
    "Watchlist":
        "Every series opened, and every series of a panel, each with the model that it was last "
        "shown with. Amounts show their total over the horizon, up to a year; prices and readings "
        "show its end. At stake is the usual volume times the backtest's error. A series is "
        "flagged if it is new, has ended, has jumped to another level, or if its last value was "
        "outside the 95% band.",
    "Track":
        "An exported forecast, against what then happened. The error is the sum of the absolute "
        "misses over the sum of the actual values (WAPE). A forecast too high has a bias above 0.",
    "GARCH":
        "Today's variance is ω + α × yesterday's squared shock + β × yesterday's variance. GJR "
        "adds a term for falls, and EGARCH does the same for the log of the variance. Persistence "
        "near 1 means that a storm takes long to pass.",
    "Value at risk":
        "The loss that is exceeded with a given small chance, in one step or by the horizon. "
        "Expected shortfall (ES) is the mean loss when it is. Past limits, each made in advance, "
        "should have broken about as often as was due.",
    "Sharpe ratio":
        "The mean return over its standard deviation, for a year. Drawdown is the deepest fall "
        "from a peak, and turnover is how many times the equity is traded in a year.",
    "Calendar effect":
        "What a holiday, a date or a day of the month adds to an ordinary day. The country is the "
        "one whose holidays best match the unusual days; with no match there is no term.",
    "Event":
        "A named range, such as a sale, that has happened and will come again. Mark one on a plot "
        "with enter at each end. A range that will not come again is left out instead.",
    "Regressor":
        "Another column that explains the series. Its effect is an association, not proof of a "
        "cause. Where its future is not given, it is held.",
    "What if":
        "The forecast with the future that you typed, beside the one that you kept or the one "
        "without it. The difference in their totals is what the change is worth.",
    "Cross-correlation":
        "The correlation of the series with the other one some steps earlier, after a filter has "
        "taken out what each owes to its own past. A tall bar at lag 3 means that the other "
        "series leads by 3 steps.",
    "Cointegration":
        "Two series that each wander, but never far from one another. The Engle-Granger test asks "
        "whether their spread returns to zero, and the half-life says how fast.",
}  # fmt: skip
