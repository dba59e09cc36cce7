-- +goose Up
PRAGMA user_version = 10;
