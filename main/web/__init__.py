"""What every feature's pages stand on: middleware, throttles, error pages, templating, forms and downloads."""
