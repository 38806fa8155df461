// The spec seeds need a file to name. It is never compiled.
