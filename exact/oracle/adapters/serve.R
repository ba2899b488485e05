# Speaks the checker's protocol for bnlearn: Rscript serve.R ADAPTER.R

for (package in c("bnlearn", "jsonlite")) {
  if (!requireNamespace(package, quietly = TRUE)) {
    cat(sprintf('{"protocol": 1, "absent": "%s"}\n', package))
    quit()
  }
}
source(commandArgs(trailingOnly = TRUE)[1])

say <- function(message) {
  cat(jsonlite::toJSON(message, auto_unbox = TRUE), "\n", sep = "")
  flush(stdout())
}

answer <- function(request) {
  score <- request$score
  parents <- unlist(request$parents)
  value <- local_score(score, request$cardinalities, request$rows, parents, request$alpha)
  reply <- list(value = sprintf("%.17g", value))
  if (score %in% names(APPROXIMATIONS)) {
    reply$bound <- error_bound(score, request$cardinalities, request$rows, parents)
  }
  reply
}

say(list(protocol = 1, name = "bnlearn", version = as.character(packageVersion("bnlearn")),
         scores = names(TYPES), approximations = APPROXIMATIONS))
input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  request <- jsonlite::fromJSON(line)
  say(tryCatch(
    answer(request),
    error = function(error) list(error = conditionMessage(error))
  ))
}
