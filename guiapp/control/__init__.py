"""What acts on the document: fitting, listening, opening and keeping. Like the document, it has no widgets."""
