package httpapi

import "comet/workflow"

// review is all that the review page shows, but for the files' lines.
type review struct {
	*workflow.Submission
	Change *renderedChange `json:"change"`
}

func (s *site) review(r *request) (*review, error) {
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	submission, err := service.Submission(r.ctx, r.QueryParam("run"))
	if err != nil {
		return nil, err
	}
	return &review{Submission: submission, Change: renderChange(submission.Details)}, nil
}

type fileDiff struct {
	*workflow.FileVersions
	Diff   []diffLine `json:"diff"`
	Unseen []string   `json:"unseen,omitempty"`
}

func (s *site) fileDiff(r *request) (*fileDiff, error) {
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	wanted := workflow.FileRequest{
		Path: r.QueryParam("path"), Digest: r.QueryParam("digest"), SinceReview: r.flag("since"),
	}
	file, err := service.SubmittedFile(r.ctx, r.QueryParam("run"), wanted)
	if err != nil {
		return nil, err
	}
	return &fileDiff{file, diffLines(file.Before, file.After), unseenIn(file.Before, file.After)}, nil
}

func (s *site) report(r *request) (*workflow.Review, error) {
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	return service.Review(r.ctx, r.QueryParam("name"))
}

type objection struct {
	RunID   string            `json:"runId"`
	Digest  string            `json:"digest"`
	Remarks []workflow.Remark `json:"remarks"`
}

func (s *site) sendBack(r *request, in objection) (*workflow.Passage, error) {
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	return service.SendBack(r.ctx, in.RunID, in.Digest, in.Remarks)
}
