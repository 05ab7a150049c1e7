#include "frontend/frontend.h"

#include "frontend/emit.h"
#include "frontend/syntax/syntax.h"
#include "lang/prelude/prelude.h"

/* Macros reach the prelude's hidden names as `Base._name`, so this runs before they are expanded. */
static void refuse_hidden_names(Diagnostics *diags, const Ast *node)
{
    if (node->kind == AST_BASE_NAME && node->text[0] == '_' && span_is_users(node->span))
        diag_error(diags, node->span, "`Base.%s` is not part of Mini", node->text);
    VEC_EACH (Ast *, child, node->children)
        refuse_hidden_names(diags, child);
}

static Ast *read_source(Compilation *compilation, const Source *source)
{
    Ast *tree = syntax_parse(compilation->arena, &compilation->diags, source);
    if (tree) {
        refuse_hidden_names(&compilation->diags, tree);
        syntax_expand_macros(compilation->arena, &compilation->diags, tree);
    }
    return tree;
}

Module *frontend_compile(Compilation *compilation, const Source *source, FILE *types_dump)
{
    Arena *arena = compilation->arena;
    AstList prelude = {0};
    for (size_t i = 0; i < prelude_file_count; i++) {
        PreludeFile file = prelude_files[i];
        VEC_PUSH(arena, prelude, read_source(compilation, source_new(arena, file.path, file.text, file.length, true)));
    }
    Ast *tree = read_source(compilation, source);
    timing_lap(&compilation->timing, "frontend", "parse");
    if (compilation->diags.errors.count)
        return NULL;

    Program *program = program_declare(arena, &compilation->diags, prelude, tree);
    timing_lap(&compilation->timing, "frontend", "declare");
    Inference *inference = program->is_incomplete ? NULL : infer_program(program, compilation->options.with_entries);
    timing_lap(&compilation->timing, "frontend", "infer");
    if (!inference)
        return NULL;
    if (types_dump)
        infer_print(inference, compilation->options.show_prelude, types_dump);

    Module *module = emit_program(inference, source, compilation->options.with_entries);
    timing_lap(&compilation->timing, "frontend", "emit MIR");
    return module;
}
