-- A product is indexed as an article, so that one search covers both. 'article' or 'product'.
ALTER TABLE articles ADD COLUMN kind TEXT NOT NULL DEFAULT 'article';

-- 'article', or a product's 'prices' or 'description'.
ALTER TABLE article_passages ADD COLUMN kind TEXT NOT NULL DEFAULT 'article';
-- If not empty, this is embedded in place of the text, so that a new price needs no new vector.
ALTER TABLE article_passages ADD COLUMN gist TEXT NOT NULL DEFAULT '';

-- A vector belongs to a text and not to a passage, so that a file which is loaded again keeps its vectors.
CREATE TABLE embeddings (
    model TEXT NOT NULL,
    -- A hash of the text.
    digest TEXT NOT NULL,
    dimensions INTEGER NOT NULL,
    -- Little-endian 16-bit floats, in base64.
    vector TEXT NOT NULL,
    PRIMARY KEY (digest, model)
);
