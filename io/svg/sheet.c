#include "io/svg/sheet.h"

#include "io/svg/values.h"

#include <stdlib.h>

typedef struct reader {
    svg_sheet *sheet;
    svg_report *report;
    size_t line;
} reader;

static const char *key_of(const svg_test *last) {
    for (; last->kind >= TEST_TAG; last--)
        if (last->kind == TEST_ATTRIBUTE && !last->negated &&
            ((last->name == NAME_ID && last->comparison == '=' && !strpbrk(last->value, " \t\n\r")) ||
             (last->name == NAME_CLASS && last->comparison == '~')))
            return last->value;
    return "";
}

static bool add_rule(svg_sheet *sheet, size_t declarations, uint32_t specificity) {
    size_t last_test = sheet->selectors.tests.count - 1;
    const char *key = key_of(&sheet->selectors.tests.items[last_test]);
    size_t chain = io_names_add(&sheet->keys, key, strlen(key));
    if (chain == IO_NONE || (chain == sheet->chains.count && !IO_PUSH(sheet->chains, IO_NONE)) ||
        !IO_PUSH(sheet->rules, (svg_rule){last_test, declarations, specificity, sheet->chains.items[chain]}))
        return false;
    sheet->chains.items[chain] = sheet->rules.count - 1;
    return true;
}

static bool read_rule(reader *r, char *selectors, char *block) {
    svg_sheet *sheet = r->sheet;
    size_t declarations = sheet->declarations.count;
    if (*svg_find_outside(block, "{") && !svg_unsupported(r->report, r->line, "a nested CSS rule"))
        return false;
    if (!svg_allocated(r->report, svg_add_css_declarations(&sheet->declarations, block)))
        return false;
    if (sheet->declarations.count == declarations)
        return true;
    svg_allocated(r->report, svg_end_declarations(&sheet->declarations));
    for (char *next; *selectors && !r->report->failed; selectors = next) {
        char *end = svg_find_outside(selectors, ",");
        next = end + (*end != 0);
        *end = 0;
        uint32_t specificity;
        if (svg_selector_parse(&sheet->selectors, selectors, &specificity, r->report))
            svg_allocated(r->report, add_rule(sheet, declarations, specificity));
        else
            svg_unsupported(r->report, r->line, "a CSS selector of this kind");
    }
    return !r->report->failed;
}

/* We are a still, light screen. */
static bool media_applies(reader *r, const char *queries) {
    svg_cursor text = svg_cursor_of(queries);
    bool any = svg_at_end(&text), understood = true;
    while (!any && understood && !svg_at_end(&text)) {
        bool negated = svg_read_word(&text, "not"), holds = true;
        svg_read_word(&text, "only");
        do {
            if (svg_read_word(&text, "print") || svg_read_word(&text, "speech")) {
                holds = false;
            } else if (svg_read_char(&text, '(')) {
                static const char *const features[] = {"prefers-color-scheme", "prefers-reduced-motion",
                                                       NULL};
                static const char *const values[] = {"light", "no-preference", "dark", "reduce", NULL};
                understood &= svg_read_choice(&text, features) >= 0 && svg_read_char(&text, ':');
                holds &= svg_read_choice(&text, values) < 2;
                understood &= svg_read_char(&text, ')');
            } else {
                understood &= svg_read_word(&text, "all") || svg_read_word(&text, "screen");
            }
        } while (svg_read_word(&text, "and"));
        understood &= svg_at_end(&text) || svg_read_char(&text, ',');
        any = understood && holds != negated;
    }
    if (!understood)
        svg_unsupported(r->report, r->line, "a CSS media query of this kind");
    return any;
}

static size_t count_lines(const char *start, const char *end) {
    size_t lines = 0;
    for (; start < end; start++)
        lines += *start == '\n';
    return lines;
}

static char *skip_blanks(char *text) {
    for (;;) {
        text += strspn(text, " \t\n\r\f");
        size_t mark = strncmp(text, "<!--", 4) == 0 ? 4 : strncmp(text, "-->", 3) == 0 ? 3 : 0;
        if (!mark)
            return text;
        text += mark;
    }
}

/* Whether an at-rule holds rules that apply. Those for fonts, animation and the like change no shape. */
static bool at_rule_applies(reader *r, const char *prelude, bool nested) {
    static const char *const grouping[] = {"media", "supports", "layer", "container", "scope", NULL};
    svg_cursor text = svg_cursor_of(prelude + 1);
    if (!nested && svg_read_word(&text, "media"))
        return media_applies(r, text.at);
    if (svg_read_word(&text, "import"))
        svg_unsupported(r->report, r->line, "a style sheet in another file");
    else if (svg_read_choice(&text, grouping) >= 0)
        svg_unsupported(r->report, r->line, "a CSS at-rule of this kind");
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): only once, for @media.
static bool read_rules(reader *r, char *text, bool nested) {
    size_t line = r->line;
    while (!r->report->failed) {
        char *start = skip_blanks(text), *open = svg_find_outside(start, *start == '@' ? "{;" : "{");
        if (!*open)
            break;
        char *block = open + (*open == '{'), *close = *open == '{' ? svg_find_outside(block, "}") : open;
        r->line = line + count_lines(text, start);
        line = r->line + count_lines(start, close);
        text = close + (*close != 0);
        *open = *close = 0;
        if (*start != '@')
            read_rule(r, start, block);
        else if (at_rule_applies(r, start, nested))
            read_rules(r, block, true);
    }
    return !r->report->failed;
}

bool svg_sheet_read(svg_sheet *sheet, svg_tree *tree, svg_report *report) {
    for (size_t i = 0; i < tree->sheets.count && !report->failed; i++) {
        svg_sheet_text *source = &tree->sheets.items[i];
        reader r = {sheet, report, tree->nodes.items[source->node].line};
        const char *type = svg_attribute(tree, source->node, NAME_TYPE, NULL);
        if (!source->text.count || (type && *type && !svg_is_word(type, "text/css")) ||
            !media_applies(&r, svg_attribute(tree, source->node, NAME_MEDIA, NULL)))
            continue;
        svg_blank_comments(source->text.items);
        read_rules(&r, source->text.items, false);
    }
    return !report->failed;
}

void svg_sheet_free(svg_sheet *sheet) {
    free(sheet->selectors.tests.items);
    io_pool_free(&sheet->selectors.texts);
    free(sheet->declarations.items);
    free(sheet->rules.items);
    io_names_free(&sheet->keys);
    free(sheet->chains.items);
    free(sheet->matches.items);
    free(sheet->word.items);
    free(sheet->cascade.items);
}

/* A match is a rule's specificity above its position, so that matches sort as they cascade. */
static void match_chain(svg_sheet *sheet, const char *key, const svg_tree *tree, svg_index node,
                        svg_report *report) {
    size_t chain = io_names_find(&sheet->keys, key);
    for (size_t i = chain == IO_NONE ? IO_NONE : sheet->chains.items[chain]; i != IO_NONE && !report->failed;
         i = sheet->rules.items[i].next) {
        const svg_rule *rule = &sheet->rules.items[i];
        if (svg_selector_matches(&sheet->selectors.tests.items[rule->last_test], tree, node, report))
            svg_allocated(report, IO_PUSH(sheet->matches, (uint64_t)rule->specificity << 32 | i));
    }
}

static int compare_matches(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void find_matches(svg_sheet *sheet, const svg_tree *tree, svg_index node, svg_report *report) {
    match_chain(sheet, "", tree, node, report);
    const char *lists[] = {svg_attribute(tree, node, NAME_ID, NULL),
                           svg_attribute(tree, node, NAME_CLASS, NULL)};
    for (size_t i = 0; i < IO_COUNT(lists); i++)
        for (svg_cursor words = svg_cursor_of(lists[i]); !svg_at_end(&words); words.at += sheet->word.count) {
            sheet->word.count = 0;
            if (!svg_allocated(report, io_bytes_add(&sheet->word, words.at, strcspn(words.at, " \t\n\r"))))
                return;
            match_chain(sheet, sheet->word.items, tree, node, report);
        }
    if (sheet->matches.count > 1)
        qsort(sheet->matches.items, sheet->matches.count, sizeof *sheet->matches.items, compare_matches);
}

/* Returns the work done, and notes the sources that it met. */
static size_t gather(svg_sheet *sheet, const char *list, svg_source source, unsigned *sources,
                     svg_report *report) {
    const char *at = list;
    for (svg_declaration declaration; svg_next_declaration(&at, &declaration);) {
        *sources |= 1U << declaration.source;
        if (declaration.source == source && !IO_PUSH(sheet->cascade, declaration))
            svg_allocated(report, false);
    }
    return (size_t)(at - list);
}

bool svg_sheet_cascade(svg_sheet *sheet, const svg_tree *tree, svg_index node, svg_report *report) {
    sheet->matches.count = sheet->cascade.count = 0;
    if (sheet->rules.count)
        find_matches(sheet, tree, node, report);
    const char *own = svg_declarations_of(tree, node);
    unsigned sources = sheet->matches.count ? 1U << SOURCE_CSS : 0;
    gather(sheet, own, SOURCE_ATTRIBUTE, &sources, report);
    for (svg_source source = SOURCE_CSS; source <= SOURCE_IMPORTANT; source++) {
        if (!(sources >> source & 1))
            continue;
        for (size_t i = 0; i < sheet->matches.count && !report->failed; i++) {
            const char *list = sheet->declarations.items +
                               sheet->rules.items[(uint32_t)sheet->matches.items[i]].declarations;
            svg_spend(report, tree->nodes.items[node].line, gather(sheet, list, source, &sources, report));
        }
        gather(sheet, own, source, &sources, report);
    }
    return !report->failed;
}
