package fault

// statuses is how a failure ends a command, and how it answers a request.
type statuses struct{ exit, http int }

// ExitStatus returns the status with which a command that fails with code exits.
// It is never 2, which hosts read as "write blocked".
func ExitStatus(code string) int { return statusesOf(code).exit }

// HTTPStatus returns the status of a response that fails with code.
func HTTPStatus(code string) int { return statusesOf(code).http }

// statusesOf is the one table of statuses. A code that it does not list is a refusal.
func statusesOf(code string) statuses {
	switch code {
	case Usage:
		return statuses{exit: 64, http: 400}
	case Internal:
		return statuses{exit: 70, http: 500}
	case Timeout:
		return statuses{exit: 124, http: 503}
	case ProgramMissing:
		return statuses{exit: 127, http: 409}

	case "BACKUP_INVALID", "CHANGE_NAME_INVALID", "CHECKPOINT_INVALID", "CLASSIC_FIELD_VALUE_INVALID",
		"CONFIG_INVALID", "CONFIRM_JOURNAL_GAP", "DELIVERY_INVALID", "DESIGN_DOC_INVALID", "ENCODING_INVALID",
		"HOST_CONFIG_INVALID", "INITIALIZATION_REQUIRED", "INVALID_ARGUMENT", "INVALID_ASSIGNMENT",
		"INVALID_ATTACHMENT", "INVALID_BUG", "INVALID_FIELDS", "INVALID_INITIALIZATION", "INVALID_JSON",
		"INVALID_MAP", "INVALID_MOVE", "INVALID_OPERATION", "INVALID_OPERATIONS", "INVALID_OPERATION_ID",
		"INVALID_ORDER", "INVALID_PLAN", "INVALID_PROPOSAL", "INVALID_REFERENCE", "INVALID_SCOPE", "INVALID_TODO",
		"INVALID_WAIT", "INVALID_YAML", "REPORT_INVALID", "SESSION_REQUIRED", "SPEC_DELTA_INVALID", "SPEC_INVALID",
		"RECEIPT_INVALID", "SQL_INVALID", "STATE_INVALID", "SYNC_REMOTE_INVALID", "TASK_INVALID":
		return statuses{exit: 1, http: 400}
	case "UNAUTHORIZED":
		return statuses{exit: 1, http: 401}
	case "FORBIDDEN", "FORBIDDEN_WORK_ITEM", "HOST_REJECTED", "INVALID_PATH", "ORIGIN_REJECTED", "SQL_READ_ONLY",
		"UNKNOWN_SESSION":
		return statuses{exit: 1, http: 403}
	case "CHANGE_NOT_FOUND", "NOT_FOUND", "SIGNAL_NOT_FOUND", "SPEC_NOT_FOUND", "TASK_NOT_FOUND", "TEST_NOT_FOUND",
		"UNKNOWN_VIEW":
		return statuses{exit: 1, http: 404}
	case "ATTACHMENT_TOO_LARGE", "BODY_TOO_LARGE", "TOO_LARGE":
		return statuses{exit: 1, http: 413}
	case "CONTENT_TYPE":
		return statuses{exit: 1, http: 415}
	case "DATABASE_BUSY", "DATABASE_DAMAGED", "DATABASE_IO", "DATABASE_UNWRITABLE", "DISK_FULL",
		"DATABASE_LEFT_BEHIND", "DATABASE_MOVED",
		"MEMORY_UNAVAILABLE", "RECOVERY_REQUIRED", "SCHEMA_NEWER":
		return statuses{exit: 1, http: 503}
	}
	return statuses{exit: 1, http: 409}
}
