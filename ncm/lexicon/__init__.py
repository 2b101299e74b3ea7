"""What is known about a language: its pack under rules/, a lemma dictionary and a thesaurus."""
