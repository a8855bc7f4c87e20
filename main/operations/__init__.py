"""Looking after a site: backups, archived courses, students’ data, the log and mail."""
