-- A file holds one article, or one for each row if it is a table of questions and answers.
CREATE TABLE articles (
    id SERIAL_KEY,
    source TEXT NOT NULL,
    title TEXT NOT NULL,
    -- 'staged' until its whole load is stored, then 'live', then 'retired' until it is erased.
    state TEXT NOT NULL,
    added_at BIGINT NOT NULL
);
CREATE INDEX articles_by_source ON articles (source);

CREATE TABLE article_passages (
    article BIGINT NOT NULL,
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (article, number)
);

-- A row for each distinct term of each passage, with how much it says of the passage and of the whole article.
CREATE TABLE article_terms (
    article BIGINT NOT NULL,
    passage INTEGER NOT NULL,
    term TEXT NOT NULL,
    weight INTEGER NOT NULL,
    article_weight INTEGER NOT NULL,
    -- 1 if the passage's title has the term.
    titled INTEGER NOT NULL
);
CREATE INDEX article_terms_by_term ON article_terms (term, weight, article, passage, article_weight, titled);
CREATE INDEX article_terms_by_article ON article_terms (article);

-- How many passages have each term.
CREATE TABLE article_vocabulary (
    term TEXT PRIMARY KEY,
    passages INTEGER NOT NULL
);
