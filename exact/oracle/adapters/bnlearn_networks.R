# bnlearn's fitted tables and samplers. Its exact queries are another package's.

CHECKS <- c("fit/ml", "fit/bdeu", "sample", "sample-given")

as_network <- function(network) {
  names <- paste0("X", seq_along(network$states) - 1)
  states <- setNames(lapply(network$states, function(own) as.character(unlist(own))), names)
  dag <- bnlearn::empty.graph(names)
  tables <- list()
  for (child in seq_along(names)) {
    parents <- names[unlist(network$parents[[child]]) + 1]
    for (parent in parents) dag <- bnlearn::set.arc(dag, parent, names[child])
    # In an array of R the first axis varies fastest.
    axes <- states[c(names[child], rev(parents))]
    tables[[names[child]]] <- array(unlist(network$tables[[child]]), lengths(axes), axes)
  }
  bnlearn::custom.fit(dag, tables)
}

as_rows <- function(data) {
  labels <- as.matrix(data)
  lapply(seq_len(nrow(labels)), function(at) as.list(unname(labels[at, ])))
}

fit <- function(estimator, cardinalities, rows, parents, alpha) {
  names <- paste0("X", seq_along(cardinalities) - 1)
  columns <- lapply(seq_along(names), function(j) {
    factor(vapply(rows, function(row) as.numeric(row[[j]]), 0), 0:(cardinalities[[j]] - 1))
  })
  child <- names[length(names)]
  parents <- names[unlist(parents) + 1]
  dag <- bnlearn::empty.graph(names)
  for (parent in parents) dag <- bnlearn::set.arc(dag, parent, child)
  settings <- if (estimator == "ml") list(method = "mle") else list(method = "bayes", iss = alpha)
  data <- as.data.frame(setNames(columns, names))
  table <- suppressWarnings(do.call(bnlearn::bn.fit, c(list(dag, data), settings)))[[child]]$prob
  as.list(as.vector(if (length(parents) > 0) aperm(table, c(child, rev(parents))) else table))
}

sample <- function(network, n, seed) {
  set.seed(seed)
  as_rows(bnlearn::rbn(as_network(network), n))
}

sample_given <- function(network, n, seed, given) {
  set.seed(seed)
  fixed <- lapply(given, function(pair) as.character(pair[[2]]))
  names(fixed) <- vapply(given, function(pair) paste0("X", pair[[1]]), "")
  as_rows(bnlearn::rbn(bnlearn::mutilated(as_network(network), fixed), n))
}
