# bnlearn's searches. Each returns pairs of columns; states and columns count from 0.

CHECKS <- c("tree", "climb/bic", "climb/k2", "climb/bdeu", "climb/bdj")

as_frame <- function(cardinalities, rows) {
  columns <- lapply(seq_along(cardinalities), function(j) {
    factor(vapply(rows, function(row) as.numeric(row[[j]]), 0), 0:(cardinalities[[j]] - 1))
  })
  as.data.frame(setNames(columns, paste0("X", seq_along(cardinalities) - 1)))
}

as_pairs <- function(graph) {
  arcs <- bnlearn::arcs(graph)
  lapply(seq_len(nrow(arcs)), function(at) as.integer(substring(arcs[at, ], 2)))
}

# bnlearn warns of every declared state that does not occur.
tree <- function(cardinalities, rows, root) {
  as_pairs(suppressWarnings(bnlearn::chow.liu(as_frame(cardinalities, rows))))
}

climb <- function(score, cardinalities, rows, alpha) {
  settings <- if (score == "bdeu") list(score = "bde", iss = alpha) else list(score = score)
  data <- as_frame(cardinalities, rows)
  as_pairs(suppressWarnings(do.call(bnlearn::hc, c(list(data), settings))))
}
