# Writes each data set of one package as a line of JSON, for export_datasets.py.
library(jsonlite)

verbatim <- function(items) structure(paste0("[", paste(items, collapse = ","), "]"), class = "json")

# 17 digits identify a double; export_datasets.py shortens them.
doubles <- function(x) {
  text <- sub("Inf", "Infinity", sprintf("%.17g", x))
  verbatim(ifelse(is.na(x) & !is.nan(x), "null", text))
}

describe <- function(x) {
  if (is.null(x)) return(NULL)
  if (inherits(x, "formula")) return(list(type = unbox("formula"), text = unbox(deparse1(x))))
  attrs <- attributes(x)
  if (is.data.frame(x) && .row_names_info(x) < 0) attrs$row.names <- NULL
  attributes(x) <- NULL
  values <- switch(typeof(x),
    list = lapply(x, describe),
    double = doubles(x),
    character = enc2utf8(x),
    integer = ,
    logical = x,
    stop("cannot hold a ", typeof(x))
  )
  result <- list(type = unbox(typeof(x)), values = values)
  if (length(attrs)) result$attributes <- lapply(attrs, describe)
  result
}

package <- commandArgs(trailingOnly = TRUE)
# The listing has "state.abb (state)" for an object that data(state) loads.
for (item in data(package = package)$results[, "Item"]) {
  name <- sub(" .*", "", item)
  topic <- sub(".*[(](.*)[)]", "\\1", item)
  loaded <- new.env()
  data(list = topic, package = package, envir = loaded)
  value <- tryCatch(describe(loaded[[name]]), error = function(e) message(name, ": ", e$message))
  if (is.null(value)) next
  entry <- list(topic = unbox(topic), name = unbox(name), value = value)
  cat(toJSON(entry, json_verbatim = TRUE, na = "null", null = "null"), "\n")
}
