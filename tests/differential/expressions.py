"""Random expressions of the base language, grown from templates by the type they give.

In a template, a capital letter in angle brackets stands for another expression: N numbers,
S one number, L logicals, C text, F a factor, I a subscript, M a matrix, D a data frame.
"""

import re

TEMPLATES = {
    "N": """<N> + <N> | <N> * <S> | <N> / <N> | <N>^2 | <N> %% 3 | <N> %/% 2 | -<N> | <N>[<I>]
        | abs(<N>) | sqrt(<N>) | log(<N>) | round(<N>, 2) | signif(<N>, 3) | floor(<N>) | rev(<N>)
        | cumsum(<N>) | cummax(<N>) | diff(<N>) | sort(<N>) | order(<N>) | rank(<N>) | unique(<N>)
        | c(<N>, <S>) | c(<N>, <L>) | rep(<N>, 2) | range(<N>) | head(<N>, -1) | tail(<N>, 2)
        | ifelse(<L>, <N>, <S>) | pmin(<N>, <S>) | which(<L>) | as.integer(<F>) | nchar(<C>)
        | quantile(<N>, na.rm = TRUE) | colMeans(<M>) | rowSums(<M>) | apply(<M>, 2, max) | <M>[1, ]
        | diag(<M>) | <D>$x | match(<C>, <C>) | replace(<N>, 2, <S>) | append(<N>, 0, 1)
        | sapply(<N>, function(v) v + 1) | as.numeric(<L>) | seq(0, 1, length.out = 4)
        | setNames(x, s) | unlist(<D>[1, c("x", "k")]) | fivenum(<N>) | setdiff(<N>, <N>)""",
    "S": """sum(<N>) | mean(<N>) | mean(<N>, na.rm = TRUE) | median(<N>) | sd(<N>, na.rm = TRUE)
        | max(<N>) | min(<N>, na.rm = TRUE) | length(<N>) | sum(<L>) | nrow(<D>) | nlevels(<F>)
        | prod(k) | var(<N>) | mad(<N>, na.rm = TRUE)""",
    "L": """<N> > <S> | <N> == <N> | !<L> | <L> & <L> | xor(<L>, <L>) | is.na(<N>) | <C> < "b"
        | <F> == "a" | <N> %in% <N> | duplicated(<C>) | any(<L>) | all(<L>) | is.finite(<N>)
        | grepl("a", <C>) | complete.cases(<D>)""",
    "C": """paste(<C>, <N>) | paste0(<F>, <L>) | toupper(<C>) | substr(<C>, 1, 2) | format(<N>)
        | format(<N>, nsmall = 2) | format(<C>) | as.character(<N>) | as.character(<F>) | sort(<C>)
        | sprintf("%5.2f", <N>) | sprintf("%s", <N>) | levels(<F>) | <C>[<I>] | names(<D>)
        | sub("a", "_", <C>) | formatC(<N>, digits = 3, format = "g") | c(<C>, <N>) | class(<N>)
        | rownames(<D>) | ifelse(<L>, <C>, "no") | format(<N>, big.mark = ",")""",
    "F": """factor(<C>) | factor(<L>) | factor(k) | cut(x, 3) | cut(<N>, c(-Inf, 0, 2, Inf))
        | <F>[<I>] | droplevels(<F>) | relevel(g, "b") | ordered(<F>) | rev(<F>) | sort(<F>)
        | interaction(g, l) | reorder(g, x)""",
    "I": """1:2 | -1 | c(3, 1, 1) | <L> | 0 | c(2, NA) | -(2:3) | order(x) | 9 | TRUE""",
    "M": """t(<M>) | <M> * <S> | crossprod(<M>) | cbind(x, k) | rbind(x, y, 1) | cbind(<M>, 1)
        | <M>[<I>, , drop = FALSE] | outer(k, 1:2) | round(<M>, 1) | scale(<M>)
        | as.matrix(d[c("x", "k")])
        | sweep(<M>, 2, colSums(<M>)) | var(<M>) | <M> %*% t(<M>) | matrix(<N>, 1)""",
    "D": """<D>[<I>, ] | head(<D>, 3) | subset(<D>, x > 0) | transform(<D>, z = x * k) | rbind(d, d)
        | cbind(d, y) | na.omit(<D>) | unique(<D>) | d[order(d$g, -d$x), ]
        | within(<D>, k <- k + 1L) | merge(<D>, data.frame(g = c("a", "b"), w = 1:2))""",
}
LEAVES = {
    "N": ["x", "y", "k"],
    "S": ["2", "0.5", "-1L", "1e5"],
    "L": ["l", "(x > 0)"],
    "C": ["s"],
    "F": ["g"],
    "I": ["1:3", "-2"],
    "M": ["m"],
    "D": ["d"],
}
STATEMENTS = """<N> | <N> | <S> | <L> | <C> | <F> | <M> | <M> | <D> | <D> | summary(<N>)
    | summary(<F>) | summary(<D>) | summary(<M>) | str(<D>) | str(<N>) | table(<F>)
    | table(g, l, useNA = "ifany")
    | tapply(x, g, mean) | aggregate(x ~ g, <D>, sum) | split(<N>, 1:2) | list(a = <N>, <F>)
    | cat(<N>, <C>, <L>, "\\n") | print(<N>, digits = 3) | dput(<F>) | <M> > 0 | sapply(<D>, class)
    | local({ v <- <N>; v[<I>] <- <S>; v }) | local({ v <- <D>; v[<I>, "x"] <- 0; v })
    | local({ v <- <M>; v[1, ] <- NA; v }) | prop.table(table(<F>)) | data.frame(x, <S>, m)"""


def grow(rng, templates, depth):
    def part(match):
        kind = match[1]
        if depth == 0 or rng.random() < 0.25:
            return rng.choice(LEAVES[kind])
        return f"({grow(rng, TEMPLATES[kind], depth - 1)})"

    return re.sub("<([A-Z])>", part, rng.choice(re.split(r"\s+\| ", templates)))


def script(rng):
    """Lines that set up the variables, and statements that print."""
    n = rng.choice([4, 6, 12])

    def column(choices):
        pool = [*choices, *["NA"] * (rng.random() < 0.4)]
        return f"c({', '.join(rng.choices(pool, k=n))})"

    def numbers(power):
        return [f"{rng.gauss(0.5, 1) * 10**power:.{rng.randint(1, 8)}g}" for _ in range(n)]

    texts = ['"a"', '"B"', '"ab c"', '""', '"10"', '"é"', '"b"']
    setup = [
        f"x <- {column(numbers(0))}; y <- {column(numbers(rng.randint(-8, 12)))}",
        f"k <- {column(['0L', '1L', '2L', '7L', '-3L'])}; l <- {column(['TRUE', 'FALSE'])}",
        f"s <- {column(texts)}; g <- factor({column(texts[:1] + texts[-1:])}, c('a', 'b', 'c'))",
        "m <- matrix(x, ncol = 2); d <- data.frame(x, k, g, s, l)",
    ]
    return setup, [grow(rng, STATEMENTS, rng.randint(1, 3)) for _ in range(15)]
