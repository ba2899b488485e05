# bnlearn's local scores. The last column is the child; states and columns count from 0.

TYPES <- c(ll = "loglik", aic = "aic", bic = "bic", k2 = "k2", bdj = "bdj", bdeu = "bde",
           bds = "bds", fnml = "fnml", qnml = "qnml")
NML <- "the normalizer is an asymptotic formula past 1,000 rows or 100 states"
APPROXIMATIONS <- list(fnml = NML, qnml = NML)

local_score <- function(score, cardinalities, rows, parents, alpha) {
  names <- paste0("X", seq_along(cardinalities) - 1)
  columns <- lapply(seq_along(names), function(j) factor(rows[, j], 0:(cardinalities[j] - 1)))
  data <- as.data.frame(setNames(columns, names))
  child <- names[length(names)]
  graph <- bnlearn::empty.graph(names)
  for (parent in parents) graph <- bnlearn::set.arc(graph, names[parent + 1], child)
  prior <- if (score %in% c("bdeu", "bds")) list(iss = alpha, prior = "uniform")
  arguments <- c(list(graph, data, type = TYPES[[score]], by.node = TRUE), prior)
  # bnlearn warns of every declared state that does not occur.
  suppressWarnings(do.call(bnlearn::score, arguments))[[child]]
}

# The bound is an allowance for the asymptotic formula, and is 0 where that is not used.
error_bound <- function(score, cardinalities, rows, parents) {
  states <- cardinalities[length(cardinalities)]
  if (score == "qnml") states <- states * prod(cardinalities[parents + 1])
  if (nrow(rows) > 1000 || states > 100) 0.01 else 0
}
