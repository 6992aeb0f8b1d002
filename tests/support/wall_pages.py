"""Composed pages: bot challenges, empty client-rendered shells, and honest pages that resemble them."""


def page(title, body, head=""):
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


SCRIPT = '<script src="/assets/main.js"></script>'
NOINDEX = '<meta name="robots" content="noindex">'
NOTICE = "<noscript>You need to enable JavaScript to run this app.</noscript>"
WIDGET = '<div class="g-recaptcha" data-sitekey="k"></div><script src="https://captcha.example/api.js"></script>'
MENU = "<nav>" + "".join(f'<a href="/{n}">Department {n}</a> ' for n in range(30)) + "</nav>"
FOOTER = "<footer><p>© Harbour Goods. All rights reserved. Prices include tax.</p></footer>"
PARAGRAPH = "<p>Water stays in the hollows of the rock when the tide goes out, and small animals wait there.</p>"
HEADLINE = "<h1>Counting the shore</h1>"
BANNER = "<p>We use cookies to measure visits.</p><button>Accept all</button><button>Reject all</button>"
LOGIN_BOX = '<form><input name="user"><input type="password" name="pw"><button>Log in</button></form>'

CHALLENGES = {
    "managed": page(
        "Just a moment...",
        "<noscript>Enable JavaScript and cookies to continue</noscript><script>window._cf_chl_opt={}</script>",
        NOINDEX,
    ),
    "managed, rendered": page(
        "Just a moment...",
        "<h1>shop.example</h1><p>Verifying you are human. This may take a few seconds.</p><p>Ray ID: 8f3a</p>",
    ),
    "firewall block": page(
        "Attention Required! | Firewall",
        "<h1>Sorry, you have been blocked</h1><h2>Why have I been blocked?</h2><p>This site uses a security "
        "service, and something you did set it off. Write to the owner and say what you were doing.</p>"
        "<p>Ray ID: 8f3a</p>",
    ),
    "reference number": page("Access Denied", "<h1>Access Denied</h1>You may not see this.<p>Reference #18.4f2a</p>"),
    "support id": page("Request Rejected", "The requested URL was rejected. Your support ID is: 1234567890"),
    "sensor on a blank page": '<html><body><script>window.KPSDK={}</script><script src="/a/ips.js?x"></script></body>',
    "cookie and reload": "<html><script>document.cookie='pass='+(6*7);location.reload()</script></html>",
    "checkpoint": page("Vercel Security Checkpoint", f"<p>We're verifying your browser</p>{SCRIPT}"),
    "client challenge": page(
        "Client Challenge",
        "<noscript>JavaScript is disabled in your browser.</noscript><div>A part of this site could not load.</div>",
    ),
    "ddos": page("DDoS-Guard", "<h1>Checking your browser before accessing shop.example</h1><p>Please wait.</p>"),
    "unusual traffic": page(
        "https://search.example/?q=tides",
        f'<form>{WIDGET}<input type="hidden" name="q"></form><b>About this page</b><br>Our systems have detected '
        "unusual traffic from your computer network. This page checks that it is you who sends the requests, and "
        "no program.<br>IP address: 192.0.2.1",
    ),
    "network security": page("", "<div>You've been blocked by network security.</div><a href='/login'>Log in</a>"),
    "network policy": page(
        "Blocked", "<h1>whoa there, pardner!</h1><p>Your request has been blocked due to a network policy.</p>"
    ),
    "press and hold in a site's frame": page(
        "Harbour Goods",
        f'{MENU}<main><p>Press &amp; Hold to confirm you are a human.</p><div id="px-captcha"></div></main>{FOOTER}',
    ),
    "proof of work": page("Making sure you're not a bot!", f"<h1>Making sure you're not a bot!</h1>{SCRIPT}"),
    "picture puzzle": page(
        "Shop",
        '<h4>Type the characters you see below</h4><form><img src="/captcha/1.jpg"><input id="captchacode"></form>',
    ),
    "interruption": page(
        "Pardon Our Interruption",
        "<h1>Pardon Our Interruption</h1><p>Something about your browser made us take you for a program.</p>",
    ),
    "button": page("Shop", '<form action="/validateCaptcha"><button>Continue shopping</button></form>'),
    "title and script": page("Just a moment...", f"<p>Stand by.</p>{SCRIPT}"),
    "german": page("Nur einen Moment…", "<p>Bestätigen Sie, dass Sie ein Mensch sind.</p>"),
    "french": page("boutique.example", "<p>Nous vérifions que vous n'êtes pas un robot.</p>"),
    "spanish": page("Un momento…", "<p>Verifica que eres un ser humano.</p>"),
    "russian": page("Ой!", "<h1>Подтвердите, что вы не робот</h1><p>Нам очень жаль.</p>"),
    "chinese": page("安全验证", "<p>请完成下方验证后继续访问</p>"),
    "japanese": page("しばらくお待ちください...", "<p>あなたが人間であることを確認します。</p>"),
    "large, with text in main": page(
        "Just a moment...",
        f"<main><h1>shop.example</h1><p>Verify you are human.</p><p>{'It keeps the site fast for all. ' * 15}</p>"
        "</main><script>window._cf_chl_opt={}</script>",
        f"<style>{'.a{color:red}' * 4600}</style>",
    ),
    "with hidden translations": page(
        "Just a moment...", f"<p>Verify you are human.</p><div hidden>{PARAGRAPH * 30}</div>{SCRIPT}"
    ),
    "sets a cookie and forwards": page(
        "Please wait", "<p>Checking your browser.</p><script>document.cookie='a=1';location.href='/b'</script>"
    ),
    "a language without rules": page("Hetkinen", '<p>Todista ihmisyytesi.</p><div class="cf-turnstile"></div>'),
}

SHELLS = {
    "react": page("Tides", f'{NOTICE}<div id="root"></div>{SCRIPT}'),
    "react without scripts": page("Tides", '<div id="root"></div>'),
    "vue": page(
        "Tides",
        "<noscript><strong>We're sorry but tides doesn't work properly without JavaScript enabled. Please enable "
        f'it to continue.</strong></noscript><div id="app"></div>{SCRIPT}',
    ),
    "next": page("Tides", '<div id="__next"></div><script id="__NEXT_DATA__">{"page": "/"}</script>'),
    "svelte": page("Tides", f'<div style="display: contents">{SCRIPT}</div>'),
    "angular": page("Tides", f"<app-root>Loading...</app-root>{SCRIPT}"),
    "flutter": page("Tides", '<picture id="splash"><img src="splash.png"></picture><script src="flutter.js"></script>'),
    "flutter without scripts": page("Tides", ""),
    "logo": page("Tides", f'<div id="root"><img src="logo.png"></div>{SCRIPT}'),
    "unfilled template": page("Tides", "<div><h1>{{ title }}</h1><p>{{ body }}</p></div>"),
    "skeleton": page("Tides", f'{MENU}<div class="skeleton"><div></div></div>{FOOTER}{SCRIPT}'),
    "menus around an empty app": page("Tides", f'{MENU}<main><div id="app"></div></main>{FOOTER}'),
    "huge menu": page("Tides", f'{MENU * 10}<div id="root"></div>'),
    "frame around nothing": page("Tides", f"{MENU}<div></div>{FOOTER}"),
    "cookie banner": page(
        "Tides", '<div id="root"></div><div class="cookie-bar"><p>We use cookies. You may turn them off.</p></div>'
    ),
    "headline alone in a site's frame": page("Shore", f"{MENU}<div>{HEADLINE}</div>{FOOTER}{SCRIPT}"),
    "headline and byline": page("Shore", f"<article>{HEADLINE}<p>By Ada Marsh</p><p>3 May 2026</p></article>{SCRIPT}"),
    "headline, summary and empty body": page(
        "Shore",
        f'{MENU}<article>{HEADLINE}<p>What the counts have shown.</p><img src="a.jpg"><div class="article-body"></div>'
        f"</article><aside>{PARAGRAPH * 3}</aside>{FOOTER}",
    ),
    "text in the application's state": page(
        "Shore",
        f'<main>{HEADLINE}<p>What the counts show.</p></main><script>s={{"body":"{PARAGRAPH * 12}"}}</script>',
    ),
    "only an excerpt in JSON-LD": page(
        "Tides",
        f'<div id="root"></div><script type="application/ld+json">{{"articleBody": "{PARAGRAPH * 4}…"}}</script>',
    ),
    "login box above an empty app": page("Tides", f'<header>{LOGIN_BOX}</header><div id="root"></div>{SCRIPT}'),
    "visible notice": page("Tides", f"<h1>JavaScript is not available.</h1><p>Please enable JavaScript.</p>{SCRIPT}"),
    "german notice": page("Gezeiten", f"<p>Bitte aktivieren Sie JavaScript.</p>{SCRIPT}"),
    "chinese placeholder": page("潮汐", f'<div id="app"><p>加载中...</p></div>{SCRIPT}'),
}

HONEST = {
    "one line": "<html><body>Hello, world</body></html>",
    "one word without tags": "OK",
    "example": page("Example", '<h1>Example</h1><p>This name is kept for examples.</p><a href="/more">More</a>'),
    "analytics": page("Status", f"<p>All systems work</p>{SCRIPT}<script>track('incapsula', 'datadome')</script>"),
    "invisible captcha": page("Hours", '<p>We open at nine.</p><script src="/recaptcha/api.js"></script>', NOINDEX),
    "contact": page(
        "Contact us", f'<h1>Contact us</h1><form><textarea name="note"></textarea>Are you human?{WIDGET}</form>'
    ),
    "not found": page("404 Not Found", "<center><h1>404 Not Found</h1></center><hr><center>nginx</center>"),
    "about captchas": page(
        "CAPTCHA",
        "<h1>CAPTCHA</h1><p>A CAPTCHA is a test that a site sets so that it can verify you are human before it takes "
        'your order. The best known is a box marked "I\'m not a robot". Others say "Checking your browser".</p>',
    ),
    "help article": page(
        "Why does a site ask me to verify you are human?",
        "<h1>Verify you are human</h1><p>The message means that your network sent many requests. Enable JavaScript "
        "and it will pass.</p>",
    ),
    "poem": page("Just a moment", "<h1>Just a moment</h1><p>The tide goes out, and leaves the sky behind.</p>"),
    "comments need scripts": page(
        "Note", "<h1>Low tide at six</h1><noscript>Please enable JavaScript to view the comments.</noscript>"
    ),
    "rendered on the server": page("Tides", f'{NOTICE}<div id="root"><p>Low tide is at six today.</p></div>{SCRIPT}'),
    "empty widget": page("Tides", f'<p>Low tide is at six today.</p><div id="app"></div>{SCRIPT}'),
    "about javascript": page("Tip", "<h1>Tip</h1><p>Our map requires JavaScript, but the tide tables do not.</p>"),
    "table of contents": page("Docs", f"<main>{MENU}</main>"),
    "coming soon": page("Soon", f'<div class="preloader"></div><h1>Coming soon</h1>{SCRIPT}'),
    "poll": page("Poll", f'<form><input type="radio" name="a">Yes <input type="radio" name="a">No{WIDGET}</form>'),
    "newsletter": page("Boats", f'<p>We sell boats.</p><footer><input name="email">Are you human?{WIDGET}</footer>'),
    "notes": page("Notes on bot checks", "<p>Checking your browser, they say. Verify you are human, they say.</p>"),
    "proudly plain": page("Plain", "<p>This page works fine without JavaScript.</p>"),
    "picture": page("Comic 12", f'<img src="/12.png">Crab{SCRIPT}'),
    "directory": page("Index of /", '<h1>Index of /</h1><pre><a href="a.txt">a.txt</a></pre>'),
    "all in the header": page("Ada", "<header><h2>Ada</h2><p>Marine biologist</p></header>"),
    "misleading wrapper": page("Tides", '<div class="has-sidebar"><main><p>Low tide is at six.</p></main></div>'),
    "forum in noscript": page(
        "Thread",
        '<div id="app"></div><noscript>' + "<p>I saw an anemone close up at low tide.</p>" * 40 + "</noscript>",
    ),
    "heading alone": page("Server", "<h1>It works!</h1>"),
    "short post": page("Shore", f"{MENU}<article>{HEADLINE}<p>We found nine limpets.</p></article>{FOOTER}{SCRIPT}"),
    "film": page("Shore", f'{MENU}<article>{HEADLINE}<video src="a.mp4"></video><div class="text"></div></article>'),
    "opening hours": page("Hours", f"{MENU}<main><h1>Hours</h1><p>Mon–Fri 9–17</p></main>{FOOTER}"),
    "body in a box named for adverts": page("Shore", f'{MENU}{HEADLINE}<div class="ads">{PARAGRAPH * 3}</div>{FOOTER}'),
    "body hidden at first": page(
        "Shore", f'{MENU}{HEADLINE}<div style="visibility:hidden">{PARAGRAPH * 12}</div>{FOOTER}{SCRIPT}'
    ),
    "named cookie banner": page("Hours", f'<h1>Hours</h1><p>We open at nine.</p><div id="cookie-bar">{BANNER}</div>'),
    "unnamed cookie banner": page("Hours", f"<div>{BANNER}</div><p>We open at nine.</p>"),
    "recipe for cookies": page(
        "Oat cookies",
        "<h1>Oat cookies</h1><p>Bake the cookies for ten minutes.</p><button>Print</button><button>Save</button>",
    ),
    "about cookies": page(
        "How cookies work",
        "<main><h1>How cookies work</h1><p>A cookie is a small text that a site asks your browser to keep.</p></main>"
        f'<div class="consent">{BANNER}</div>',
    ),
    "vote": page("Vote", '<p>Was this of use?</p><form method="post"><button>Yes</button><button>No</button></form>'),
    "login box in the header": page("Tides", f"<header>{LOGIN_BOX}</header><p>Low tide is at six.</p>"),
    "login box before the text": page("Tides", f"<div>{LOGIN_BOX}</div><h1>Tides</h1><p>Low tide is at six.</p>"),
    "login box after the text": page("Shore", f"<div>{HEADLINE}{PARAGRAPH}</div><div>{LOGIN_BOX}</div>"),
    "all in one form": page(
        "Shore", f'<form><div><input type="password"></div><div>{HEADLINE}{PARAGRAPH * 2}</div></form>'
    ),
    "login to comment": page("Shore", f"<main>{HEADLINE}{PARAGRAPH * 6}{LOGIN_BOX}</main>"),
    "help with logging in": page("Sign in", f"<article><h1>Sign in</h1>{PARAGRAPH * 2}</article>"),
    "chinese": page("潮汐", f"<p>今天六点退潮。</p>{SCRIPT}"),
}


def consent_form(title, text, *labels, head=""):
    buttons = "".join(f"<button>{label}</button>" for label in labels)
    return page(title, f'<main><h1>{title}</h1><p>{text}</p><form method="post">{buttons}</form></main>', head)


CONSENT_FORMS = {
    "german": consent_form("Bevor Sie fortfahren", "Wir verwenden Cookies.", "Alle akzeptieren", "Alle ablehnen"),
    "finnish": consent_form("Ennen kuin jatkat", "Käytämme evästeitä.", "Hyväksy kaikki", "Hylkää kaikki"),
    "turkish": consent_form("Devam etmeden önce", "Çerezleri kullanıyoruz.", "Tümünü kabul et", "Tümünü reddet"),
    "japanese": consent_form("続行する前に", "当サイトは Cookie を使用します。", "すべて同意", "すべて拒否"),
    "thai": consent_form(
        "ก่อนดำเนินการต่อ", "เราใช้คุกกี้และข้อมูลเพื่อให้บริการ วัดจำนวนผู้เข้าชม และแสดงโฆษณา", "ยอมรับทั้งหมด", "ปฏิเสธทั้งหมด"
    ),
    "unknown labels": consent_form("Kabla ya kuendelea", "Tunatumia cookies.", "Kubali", "Kataa", head=NOINDEX),
    "a language without rules": consent_form(
        "Cyn i chi barhau", 'Rydym yn defnyddio <a href="/privacy">cwcis</a> yma.', "Derbyn", "Gwrthod", head=NOINDEX
    ),
    "pay or agree": page(
        "Willkommen",
        f"{MENU}<h1>Wie möchten Sie lesen?</h1><div><div><p>Wir und unsere Partner setzen Cookies für Werbung ein.</p>"
        f'<a href="/ok">Zustimmen und weiter</a></div></div>{FOOTER}',
    ),
    "in a site's frame, with its banner": page(
        "Shore", f'<div>{PARAGRAPH * 3}</div><main><h1>Your choice</h1>{BANNER}</main><div id="gdpr">{BANNER}</div>'
    ),
    "wordy": consent_form("Your choice", "Our partners use cookies for adverts.</p><p>" * 90, "I agree"),
    "only a dialog": page("Shore", f'<div role="dialog" class="consent">{BANNER}</div>{SCRIPT}'),
}

LOGIN_FORMS = {
    "with a captcha": page(
        "Sign in", f"<h1>Sign in</h1>{LOGIN_BOX}<p>Please verify you are human.</p>{WIDGET}{NOTICE}", NOINDEX
    ),
    "in a site's frame": page("Log in | Shore", f"{MENU}<main>{LOGIN_BOX}{PARAGRAPH * 5}</main>{FOOTER}"),
    "a language without rules": page(
        "Glan", '<h1>Mewngofnodi</h1><p>Mae angen cyfrif.</p><form><input name="e"><input type="password"></form>'
    ),
    "titled as its button": page(
        "Ingia", f'<div>{PARAGRAPH * 6}</div><form><input type="password"><input type="submit" value="Ingia"></form>'
    ),
    "without a form element": page("Shore", '<div><input name="u"><input type="PASSWORD"><button>Go</button></div>'),
    "protected post": page("Shore", f"<article>{HEADLINE}<p>This post is for members.</p>{LOGIN_BOX}</article>"),
    "name first": page("登录", '<h1>登录</h1><form><input name="phone"><button>下一步</button></form>'),
    "other providers only": page("Sign in to Shore", "<h1>Sign in</h1><button>Continue with your school</button>"),
    "only a dialog": page("Shore", f'{MENU}<div class="modal">{LOGIN_BOX}</div>{FOOTER}'),
}
