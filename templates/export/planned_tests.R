# The planned tests of this study, from the tables beside this file. Slant is not needed.
#
#   Rscript planned_tests.R > estimates.csv    or, in this folder: source("planned_tests.R")
#
# It needs the package survival, which comes with R. A workbook also needs readxl, and Parquet
# needs arrow. Effects on a choice are in log odds, and those on a scale in points.

# From design.toml. A factor's first level is its reference.
FORMAT <- {{ format }}
TRIALS <- {{ trials }}
LEVELS <- list(
  arm = c({{ arms }}),
  bucket = c({{ buckets }}),
  explainer = c({{ explainers }})
)
DOSED <- c({{ dosed }})  # the explainers that ever have a dose
SET_ASIDE <- c({{ set_aside }})  # explainers whose trials enter no test
TESTS <- list({% for test in tests %}
  list(outcome = {{ test.outcome }}, per = {{ test.per }}, terms = c({{ test.terms }})){% if not forloop.last %},{% endif %}{% endfor %}
)

suppressPackageStartupMessages(library(survival))

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
script <- gsub("~+~", " ", script, fixed = TRUE)  # how Rscript spells a space
folder <- if (length(script) && sys.nframe() == 0) dirname(script) else "."

# Every column is read as text, so that ids stay as they are. In the files, a truth is written
# true or false, which R would leave as text: subset(trials, included == TRUE) then finds no rows.
read_table <- function(name) {
  if (FORMAT == "xlsx") {
    book <- file.path(folder, "results.xlsx")
    sheets <- grep(paste0("^", name, "( \\(\\d+\\))?$"), readxl::excel_sheets(book), value = TRUE)
    table <- do.call(rbind, lapply(sheets, readxl::read_excel, path = book, col_types = "text"))
  } else if (FORMAT == "parquet") {
    table <- arrow::read_parquet(file.path(folder, paste0(name, ".parquet")))
  } else {
    table <- read.csv(
      file.path(folder, paste0(name, ".csv")),
      colClasses = "character", na.strings = "", encoding = "UTF-8", check.names = FALSE
    )
    names(table)[1] <- gsub("[^a-z_]", "", names(table)[1], useBytes = TRUE)  # a byte-order mark
  }
  table <- as.data.frame(table)
  for (column in names(table)) {
    as_type <- switch(column,
      included = , chosen = , fallback = , simulated = , interim = as.logical,
      position = , screen_position = , dose = , characters = , rank = as.numeric,
      identity
    )
    table[[column]] <- as_type(table[[column]])
  }
  table
}

# One row for each card that enters the tests. Its dose is its own, so nothing needs joining.
cards <- read_table("cards")
cards$set <- paste(cards$participant, cards$position)
aside <- cards$set[cards$fallback | cards$explainer %in% SET_ASIDE]
cards <- cards[cards$included & !cards$set %in% aside, ]
answers <- read_table("answers")

# A number is one column, and trial is centred. A factor of L levels has one for each level after
# the first: 1 - 1/L at that level and -1/L at the others.
factor_columns <- function(rows, name, beside_dose) {
  if (name == "dose") return(list(dose = rows$dose))
  if (name == "trial") return(list(trial = rows$position - (TRIALS + 1) / 2))
  known <- if (name == "explainer" && beside_dose) DOSED else LEVELS[[name]]
  columns <- lapply(known[-1], function(level) {
    (rows[[name]] == level) - (rows[[name]] %in% known) / length(known)
  })
  setNames(columns, paste0(name, "[", known[-1], "]"))
}

term_columns <- function(rows, term) {
  factors <- strsplit(term, ":", fixed = TRUE)[[1]]
  Reduce(function(left, right) {
    pairs <- expand.grid(r = seq_along(right), l = seq_along(left))
    products <- Map(`*`, left[pairs$l], right[pairs$r])
    setNames(products, paste(names(left)[pairs$l], names(right)[pairs$r], sep = ":"))
  }, lapply(factors, factor_columns, rows = rows, beside_dose = "dose" %in% factors))
}

# Each fit gives its estimates, and their sandwich covariance clustered by participant.
fit_choice <- function(rows, planned, terms) {
  but_last <- function(values, all) outer(values, head(all, -1), "==") + 0
  x <- cbind(
    planned,
    if (!"bucket" %in% terms) but_last(rows$bucket, LEVELS$bucket),
    but_last(rows$screen_position, seq_along(LEVELS$bucket))
  )
  # With one card chosen in each set, Breslow's likelihood is the exact conditional logit.
  fit <- clogit(
    y ~ x + strata(set) + cluster(participant), data = rows, method = "breslow", eps = 1e-11
  )
  list(estimates = coef(fit), covariance = vcov(fit))
}

fit_scale <- function(rows, planned) {
  x <- cbind(planned, 1)
  fit <- lm.fit(x, rows$y)
  influence <- rowsum(x * fit$residuals, rows$participant) %*% solve(crossprod(x))
  list(estimates = fit$coefficients, covariance = crossprod(influence))
}

outcome_rows <- function(test) {
  rows <- if (test$per == "card") cards else cards[cards$screen_position == 1, ]
  if (test$outcome == "choice") {
    rows$y <- ifelse(rows$set %in% rows$set[rows$chosen], rows$chosen, NA)
  } else {
    place <- function(table) {
      paste(table$participant, table$position, if (test$per == "card") table$item)
    }
    scores <- lapply(trimws(strsplit(test$outcome, "-")[[1]]), function(key) {
      given <- answers[answers$question == key, ]
      as.numeric(given$answer)[match(place(rows), place(given))]
    })
    rows$y <- Reduce(`-`, scores)
  }
  rows[!is.na(rows$y), ]
}

run_test <- function(test) {
  rows <- outcome_rows(test)
  columns <- do.call(c, lapply(test$terms, term_columns, rows = rows))
  planned <- do.call(cbind, unname(columns))
  result <- data.frame(outcome = test$outcome, term = names(columns))
  result[c("estimate", "se", "lower", "upper", "p")] <- NA_real_
  not_estimated <- function(problem) {
    message(test$outcome, " is not estimated: ", conditionMessage(problem))
    result
  }
  tryCatch({
    people <- length(unique(rows$participant))
    fit <- if (test$outcome == "choice") {
      fit_choice(rows, planned, test$terms)
    } else {
      fit_scale(rows, planned)
    }
    stopifnot(people > length(fit$estimates), !anyNA(fit$estimates))
    # G people in A compared arms: the factor G / (G - A), and t on G - A degrees of freedom.
    compares_arms <- "arm" %in% unlist(strsplit(test$terms, ":", fixed = TRUE))
    degrees <- people - if (compares_arms) length(LEVELS$arm) else 1
    at <- seq_along(columns)
    estimate <- unname(fit$estimates[at])
    se <- unname(sqrt(diag(fit$covariance)[at] * people / degrees))
    margin <- qt(0.975, degrees) * se
    p <- 2 * pt(-abs(estimate / se), degrees)
    result[-(1:2)] <- list(estimate, se, estimate - margin, estimate + margin, p)
    result
  }, error = not_estimated, warning = not_estimated)
}

if (!length(TESTS)) stop("This design plans no tests.")
estimates <- do.call(rbind, lapply(TESTS, run_test))
estimates$p_holm <- p.adjust(estimates$p, "holm", n = nrow(estimates))
write.csv(estimates, row.names = FALSE, na = "")
