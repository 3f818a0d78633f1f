;;; knowlint.el --- The knowlint language server, for Eglot -*- lexical-binding: t -*-

;; Package-Requires: ((emacs "29.1"))

;;; Commentary:

;; Load this file, and run `M-x eglot' in a note or a JSON file.

;;; Code:

(require 'eglot)

(add-to-list 'auto-mode-alist '("\\.jsonl\\'" . js-json-mode))
;; Last in the list, so that a real Markdown mode wins if there is one.
(add-to-list 'auto-mode-alist '("\\.md\\'" . text-mode) t)

(add-to-list 'eglot-server-programs
             '((markdown-mode markdown-ts-mode text-mode js-json-mode json-mode json-ts-mode) . ("knowlint" "lsp")))

(provide 'knowlint)
;;; knowlint.el ends here
