package report

// FieldImmutable is raised by diff.
const FieldImmutable Code = "field-immutable"
