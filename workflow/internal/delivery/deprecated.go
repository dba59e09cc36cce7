package delivery

import "context"

// Amend adds a commit or a pull request's URL, judged by the remotes of the working directory.
//
// Deprecated: use Service.AuthorizeDelivery.
func (r *Record) Amend(q Request) error { return r.amend(context.Background(), ".", q) }
