// CodeMirror, loaded at the first Edit. Tab is left alone, so the keyboard is never trapped.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colour = (tag, name) => ({ tag, color: `var(--md-code-hl-${name}-color)` });
const colours = HighlightStyle.define([
  colour(tags.keyword, "keyword"),
  colour(tags.string, "string"),
  colour(tags.number, "number"),
  colour(tags.comment, "comment"),
  colour(tags.operator, "operator"),
  colour([tags.bool, tags.null], "constant"),
  colour(tags.function(tags.definition(tags.variableName)), "function"),
]);

export function openEditor(parent, code, onChange, onRun) {
  const run = () => onRun() || true;
  return new EditorView({
    parent,
    doc: code,
    extensions: [
      lineNumbers(),
      history(),
      indentOnInput(),
      bracketMatching(),
      indentUnit.of("    "),
      pythonLanguage,
      syntaxHighlighting(colours),
      keymap.of([{ key: "Mod-Enter", run }, { key: "Shift-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Python code", tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
    ],
  });
}
