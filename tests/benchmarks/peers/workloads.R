# The workloads of workloads.py, in R. Usage: Rscript workloads.R R WORKLOAD FOLDER
suppressMessages(library(forecast))
words <- commandArgs(TRUE)
data <- as.matrix(read.table(file.path(words[3], paste0(words[2], ".txt"))))
fit <- function(y, order, seasonal = c(0, 0, 0), period = 1) {
  tryCatch(Arima(ts(y, frequency = period), order, seasonal)$loglik, error = function(e) NA)
}
automatic <- function(y) auto.arima(ts(y, frequency = 12))$loglik
y <- data[, 1]
work <- switch(words[2],
  heavy_tails = ,
  grid = function() mapply(function(p, q) fit(y, c(p, 0, q)), rep(0:5, each = 6), 0:5),
  airline = function() fit(y, c(0, 1, 1), c(0, 1, 1), 12),
  automatic = function() automatic(y),
  long_season = function() fit(y, c(2, 0, 1), c(1, 1, 1), 48),
  backtest = function() for (n in length(y) - 250:1) fit(y[1:n], c(1, 1, 1)),
  batch = function() for (i in seq_len(nrow(data))) automatic(data[i, ])
)
times <- c()
while (sum(times) < 2) times <- c(times, system.time(logliks <- suppressWarnings(work()))[[3]])
logliks <- paste(ifelse(is.na(logliks), "null", logliks), collapse = ",")
cat(sprintf('{"seconds": %f, "logliks": [%s]}\n', min(times), logliks))
