-- The address of a page or a sitemap, which the worker reads again every day.
CREATE TABLE sites (
    address TEXT PRIMARY KEY,
    due_at BIGINT NOT NULL,
    -- The day of the last crawl that succeeded, and why the latest one failed, if it did.
    read_on TEXT NOT NULL,
    failure TEXT NOT NULL,
    -- 1 if the shop had a catalogue when the last crawl began, so that products' prices were left out.
    had_catalogue INTEGER NOT NULL
);

-- Two sites may share a page. Its article is stored once, under the same source.
CREATE TABLE site_pages (
    site TEXT NOT NULL,
    source TEXT NOT NULL,
    -- A hash of the article. Empty if the owner removed the page, which then is not read again.
    digest TEXT NOT NULL,
    PRIMARY KEY (source, site)
);
