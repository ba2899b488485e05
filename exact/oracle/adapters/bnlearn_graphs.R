# bnlearn's answers about DAGs. A DAG is a list of each node's parents; nodes count from 0.

CHECKS <- c("cpdag", "equivalent", "distance", "d-separated")

as_dag <- function(parents) {
  names <- paste0("X", seq_along(parents) - 1)
  dag <- bnlearn::empty.graph(names)
  tails <- names[unlist(parents) + 1]
  if (length(tails) > 0) bnlearn::arcs(dag) <- cbind(tails, rep(names, lengths(parents)))
  dag
}

cpdag <- function(parents) {
  arcs <- bnlearn::arcs(bnlearn::cpdag(as_dag(parents)))
  lapply(seq_len(nrow(arcs)), function(at) as.integer(substring(arcs[at, ], 2)))
}

equivalent <- function(first, second) {
  isTRUE(all.equal(bnlearn::cpdag(as_dag(first)), bnlearn::cpdag(as_dag(second))))
}

distance <- function(first, second) bnlearn::shd(as_dag(first), as_dag(second))

d_separated <- function(parents, first, second, given) {
  ends <- list(as_dag(parents), paste0("X", first), paste0("X", second))
  if (length(given) > 0) ends$z <- paste0("X", unlist(given))
  do.call(bnlearn::dsep, ends)
}
