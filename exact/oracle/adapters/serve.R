# Speaks the checker's protocol for bnlearn: Rscript serve.R FILE.R ...

for (package in c("bnlearn", "jsonlite")) {
  if (!requireNamespace(package, quietly = TRUE)) {
    cat(sprintf('{"protocol": 1, "absent": "%s"}\n', package))
    quit()
  }
}
checks <- character()
for (file in commandArgs(trailingOnly = TRUE)) {
  CHECKS <- character()
  source(file)
  checks <- c(checks, CHECKS)
}

say <- function(message) {
  cat(jsonlite::toJSON(message, auto_unbox = TRUE, digits = NA, na = "null"), "\n", sep = "")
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

answer_check <- function(request) {
  arguments <- unname(request[setdiff(names(request), c("check", "method"))])
  if (!is.null(request$method)) arguments$method <- request$method
  list(answer = do.call(gsub("-", "_", request$check), arguments))
}

say(list(protocol = 2, name = "bnlearn", version = as.character(packageVersion("bnlearn")),
         scores = names(TYPES), approximations = APPROXIMATIONS, checks = checks,
         most_cases = list(graphs = 4000)))
input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  request <- jsonlite::parse_json(line)
  say(tryCatch(
    if (is.null(request$check)) answer(jsonlite::fromJSON(line)) else answer_check(request),
    error = function(error) list(error = conditionMessage(error))
  ))
}
